"""Verify a draft's typed claims, and mend what the source does not bear out."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from replay.contract import Contract
from replay.errors import ReplayError
from replay.findings import Finding
from replay.guard.live import Messages, as_reply, live_ledger
from replay.guard.mending import mend_reply
from replay.language.typed import claims_within, text_key, with_claims
from replay.ledger import Ledger
from replay.ledger.typed.claims import Declared, declared_in
from replay.ledger.typed.verifying import Verified, verify
from replay.ledger.typed.wording import place_of

Draft = str | Mapping[str, Any]  # text, an assistant message, or the schema's object


class Mended(Struct, frozen=True):
    text: str  # for the customer: the claims' JSON is not in it
    findings: list[Finding]  # why it was changed
    removed: list[str]
    claims: list[Any]  # the typed claims that hold and are still in the text


def verify_claims(
    messages: Messages, draft: Draft, claims: Sequence[Any] | None = None, contract: Contract | None = None
) -> list[Verified]:
    """One item for each typed claim: those given, or else those in the draft."""
    return _verified(_ledger(messages, draft, claims, contract))


def mend(
    messages: Messages, draft: Draft, claims: Sequence[Any] | None = None, contract: Contract | None = None
) -> Mended:
    """The draft with an honest notice, in the user's language, for each value or attribute that has no source.

    Raises ReplayError where the history or the claims cannot be read, or the language has no pack.
    """
    ledger = _ledger(messages, draft, claims, contract)
    declared = declared_in(ledger.messages[-1])
    if declared and declared.broken:
        raise ReplayError("the draft's typed claims are not a JSON list of claims; ask the model again")
    if ledger.speech.unreadable:
        raise ReplayError(f"the draft cannot be judged: {ledger.unchecked}")
    mending = mend_reply(ledger)
    standing = [each.claim for each in _verified(ledger) if not each.fault and place_of(each.wording, mending.after)]
    removed = [mending.before[slice(*span)].strip() for span in sorted(mending.removed)]
    return Mended(mending.after, mending.findings, removed, standing)


def _ledger(messages: Messages, draft: Draft, claims: Sequence[Any] | None, contract: Contract | None) -> Ledger:
    """With no tools named, a history with no call is still whole, so a row that it lacks was not retrieved."""
    reply = {"content": draft} if isinstance(draft, str) else dict(draft)
    beside = reply.pop("claims", None)
    if given := list(claims or beside or ()):
        if claims_within(given) is None:
            raise ReplayError("the claims have no sku, field_path and wording; see claims_schema()")
        reply["content"] = with_claims(reply.get(text_key(reply) or "") or "", given)
    return live_ledger([*messages, as_reply(reply)], [], contract)


def _verified(ledger: Ledger) -> list[Verified]:
    last = len(ledger.messages) - 1
    return verify(ledger, last, declared_in(ledger.messages[last]) or Declared("", []))
