"""Replay recorded turns against a candidate. No real tool is ever run."""
