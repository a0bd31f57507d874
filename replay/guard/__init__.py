"""The checks at run time, for production code. It reads the same ledger as `replay check`, and keeps no state.

tools = allowed_tools(messages, tools)    # before each request
findings = review(messages, draft)        # before a reply is shown or its calls are run
claims = verify_claims(messages, draft)   # each typed claim, with its fault if it has one
text = mend(messages, draft).text         # with an honest notice for what has no source
"""

from replay.guard.gate import allowed_tools, review
from replay.guard.grounding import Mended, mend, verify_claims
from replay.guard.repairs import Repaired, repair
from replay.ledger.typed.claims import claims_schema
from replay.ledger.typed.verifying import Verified

__all__ = [
    "Mended",
    "Repaired",
    "Verified",
    "allowed_tools",
    "claims_schema",
    "mend",
    "repair",
    "review",
    "verify_claims",
]
