"""The checks at run time, for production code. It reads the same ledger as `replay check`, and keeps no state.

tools = allowed_tools(messages, tools)  # before each request
findings = review(messages, draft)      # before a reply is shown or its calls are run
"""

from replay.guard.gate import allowed_tools, review

__all__ = ["allowed_tools", "review"]
