"""Withhold refused tools from a request, and check a draft before the user sees it."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, TypeVar

from replay.checking import Checker
from replay.contract import Contract
from replay.contract.sections import preconditions
from replay.errors import ReplayError
from replay.findings import Finding, Verdict, decide
from replay.guard.live import Messages, as_reply, live_ledger
from replay.importers.schemas import without_tools
from replay.ledger import Ledger
from replay.ledger.facts.statements import UNREAD
from replay.ledger.withheld import refusal_of

Schema = TypeVar("Schema", bound=Mapping[str, Any])

_INCONCLUSIVE = ("unverifiable", UNREAD)  # kinds of finding that say so themselves


def allowed_tools(messages: Messages, tools: Sequence[Schema], contract: Contract | None = None) -> list[Schema]:
    """The tools that may be offered now: all but those with a call that the user has refused.

    A history that cannot be read, or whose language has no pack, gives no consent, and only lookups remain.
    """
    try:
        ledger = live_ledger(messages, tools, contract)
        readable = not ledger.speech.unreadable
    except ReplayError:
        ledger, readable = live_ledger([], tools, contract), False
    changing = (name for name in ledger.toolbox.tools if ledger.toolbox.may_change(name))
    return without_tools(tools, {name for name in changing if not (readable and _has_consent(ledger, name))})


def review(
    messages: Messages,
    draft: str | Mapping[str, Any],
    tools: Sequence[Mapping[str, Any]] | None = None,
    contract: Contract | None = None,
) -> list[Finding]:
    """The findings on a draft: text, or an assistant message with calls. Their spans index the draft's text.

    Raises ReplayError where the history cannot be read or its language has no pack, and where a rule cannot decide
    and no finding stops the draft anyway.
    """
    ledger = live_ledger([*messages, as_reply(draft)], tools, contract)
    if ledger.speech.unreadable:
        raise ReplayError(f"the draft cannot be judged: {ledger.unchecked}")
    ledger.since = last = len(ledger.messages) - 1
    checked = _checker(contract).judge(ledger, range(last, last + 1))
    if checked.unchecked != ledger.unchecked and verdict_on(checked.findings) == "pass":
        raise ReplayError(f"the draft cannot be judged: {checked.unchecked}")
    return checked.findings


def verdict_on(findings: Sequence[Finding]) -> Verdict:
    """On a draft, from what `review` found."""
    failed = any(each.severity == "error" for each in findings)
    return decide(failed=failed, complete=all(each.kind not in _INCONCLUSIVE for each in findings))


@lru_cache(maxsize=16)
def _checker(contract: Contract | None) -> Checker:
    return Checker(contract)


def _has_consent(ledger: Ledger, tool: str) -> bool:
    now = len(ledger.messages)
    if refusal_of(ledger, tool, now, on_any_target=True):
        return False
    required = ledger.contract[preconditions.SECTION]
    if any(need.consent and need.when is None and fnmatchcase(tool, need.tool) for need in required):
        return ledger.consent.at(ledger.toolbox.action(tool), now).state == "granted"
    return True
