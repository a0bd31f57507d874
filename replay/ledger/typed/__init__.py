"""Typed claims: what a model declares beside its text, held exactly against the rows that were retrieved."""
