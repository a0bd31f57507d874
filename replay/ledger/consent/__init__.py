"""The book of consent: for an action and its target, the last word on whether it may be done."""

from replay.ledger.consent.book import ConsentBook
from replay.ledger.consent.case import Consent

__all__ = ["Consent", "ConsentBook"]
