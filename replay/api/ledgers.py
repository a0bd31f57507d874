"""How each message was understood."""

from replay.ledger.view import Entry, ledger_view

__all__ = ["Entry", "ledger_view"]
