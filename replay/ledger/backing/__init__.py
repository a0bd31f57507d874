"""Set each claim against what was done: which calls is it about, and do they bear it out?"""

from replay.ledger.backing.book import read_backings
from replay.ledger.backing.claim import Backing

__all__ = ["Backing", "read_backings"]
