"""The book of facts: what the tools, the user and the prompt have said, each fact with its record and path."""

from replay.ledger.facts.book import Facts, read_facts

__all__ = ["Facts", "read_facts"]
