"""Verify typed claims: the row was retrieved, the path is in it, it has that value, and the wording adds nothing."""

import json
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from replay.ledger import Ledger
from replay.ledger.rows import NAME_KEYS, Row, items_of, key_among, same_value, state_of
from replay.ledger.typed.claims import Claim, Declared, read_claim
from replay.ledger.typed.retrieved import MISSING, Retrieval, Retrieved, value_at
from replay.ledger.typed.wording import Flaw, is_marked_assumption, place_of, wording_flaws
from replay.text import one_line

_MOST_CLAIMS = 200  # of one reply
_STATES = {
    "known": "gives a value for it",
    "absent": "says that the product lacks it",
    "not_applicable": "says that it does not apply",
    "not_in_source": "does not say",
}


class Verified(Struct, frozen=True):
    """`fault` is None if the claim holds, and `unverifiable` if the log cannot tell."""

    claim: Any  # as written
    wording: str
    fault: str | None = None
    reason: str = ""
    evidence: tuple[int, ...] = ()
    certain: bool = True


def verify(ledger: Ledger, index: int, declared: Declared) -> list[Verified]:
    """One item for each claim of message `index`."""
    if declared.broken:
        return [Verified(None, "", "malformed", "the claims are not a JSON list of claims")]
    if len(declared.claims) > _MOST_CLAIMS:
        return [Verified(None, "", "unverifiable", f"the reply has more than the limit of {_MOST_CLAIMS} claims")]
    read = list(map(read_claim, declared.claims))
    reply = _Reply(ledger, index, declared.text, [claim for claim in read if isinstance(claim, Claim)])
    return [
        reply.verify(written, claim) if isinstance(claim, Claim) else _malformed(written, claim)
        for written, claim in zip(declared.claims, read, strict=True)
    ]


def _malformed(written: Any, defect: str) -> Verified:
    wording = written.get("wording") if isinstance(written, dict) else None
    return Verified(written, wording if isinstance(wording, str) else "", "malformed", f"a claim is invalid: {defect}")


class _Reply:
    def __init__(self, ledger: Ledger, index: int, text: str, claims: list[Claim]) -> None:
        self._ledger, self._index, self._text, self._claims = ledger, index, text, claims
        self._retrieved = ledger.book(Retrieved)

    def verify(self, written: Any, claim: Claim) -> Verified:
        if claim.type == "assumption" and is_marked_assumption(claim, self._text):
            return Verified(written, claim.wording)
        rows = self._retrieved.rows(claim.sku, self._index)
        evidence = tuple(sorted({each.message for each in rows})[-3:])
        flaw = min(self._flaws(claim, rows), key=lambda flaw: not flaw.certain, default=None)
        if flaw is None:
            return Verified(written, claim.wording, evidence=evidence)
        lead = "an assumption with no marker or no question counts as fact: " if claim.type == "assumption" else ""
        return Verified(written, claim.wording, flaw.kind, lead + flaw.reason, evidence, flaw.certain)

    def _flaws(self, claim: Claim, rows: list[Retrieval]) -> Iterator[Flaw]:
        if flaw := (_field_flaw(claim, rows) if rows else self._unretrieved(claim)):
            yield flaw
            return
        yield from wording_flaws(claim, self._allowed(claim, rows), self._ledger, self._index)
        if self._text and not place_of(claim.wording, self._text):
            yield Flaw("not-in-text", "the reply does not hold the claim's wording", certain=False)

    def _unretrieved(self, claim: Claim) -> Flaw | None:
        if claim.state == "not_in_source" and self._retrieved.searched(self._index):
            return None
        if (place := self._retrieved.in_prose(claim.sku, self._index)) is not None:
            return Flaw("unverifiable", f"message {place} gives {claim.sku} as prose, which has no field paths")
        if gap := self._ledger.missing_evidence:
            return Flaw("unverifiable", gap)
        return Flaw("not-retrieved", f"no row for {claim.sku} was retrieved")

    def _allowed(self, claim: Claim, rows: list[Retrieval]) -> Row:
        """Claims that share their words, or are made within them, may each be stated there."""
        if claim.type == "recommendation" and not claim.field_path:
            return {"sku": claim.sku} | {key: value for each in reversed(rows) for key, value in each.row.items()}
        allowed: Row = {"sku": claim.sku}
        for each in rows:
            if key := key_among(each.row, NAME_KEYS):
                allowed["name"] = each.row[key]
        for other in self._claims:
            if other.wording in claim.wording and other.field_path and other.state in ("known", "absent"):
                key = other.field_path if other.sku == claim.sku else f"{other.sku} {other.field_path}"
                allowed[key + " " * (key in allowed)] = other.value if other.state == "known" else False
        return allowed


def _field_flaw(claim: Claim, rows: list[Retrieval]) -> Flaw | None:
    if not claim.field_path:
        if claim.type == "assumption":
            return Flaw("no-such-field", f"it names no field of {claim.sku}")
        return None
    name = f"{claim.field_path} of {claim.sku}"
    values = _current_values(rows, claim.field_path)
    if not values:
        silent = claim.state == "not_in_source"
        return None if silent else Flaw("no-such-field", f"the row of {claim.sku} has no {claim.field_path}")
    values = [value for value in values if state_of(value) != "not_in_source"] or values
    state = state_of(values[0])
    if claim.state != "known":
        if claim.state not in map(state_of, values):
            return Flaw("wrong-state", f"{name} is claimed as {claim.state}, and the row {_STATES[state]}")
        if state_of(claim.value) == "known":
            return Flaw("wrong-value", f"{name} is {claim.state}, and the claim gives it a value")
    elif state == "not_in_source":
        return Flaw("wrong-state", f"{name} is claimed as known, and the row {_STATES[state]}")
    elif claim.type != "derived_fact" and not any(_holds(value, claim.value) for value in values):
        return Flaw("wrong-value", f"{name} is {_shown(values[0])}, and not {_shown(claim.value)}")
    return None


def _current_values(rows: list[Retrieval], path: str) -> list[Any]:
    """A tool's later answer takes the place of its earlier one."""
    latest: dict[str, int] = {}
    found = ((each, value_at(each.row, path)) for each in rows)
    return [
        value
        for each, value in found
        if value is not MISSING and latest.setdefault(each.tool, each.message) == each.message
    ]


def _holds(held: Any, claimed: Any) -> bool:
    """A claim may pick some of a list."""
    if same_value(held, claimed):
        return True
    picked = claimed if isinstance(claimed, list) else [claimed]
    return bool(picked) and all(any(same_value(item, one) for item in items_of(held)) for one in picked)


def _shown(value: Any) -> str:
    return one_line(json.dumps(value, ensure_ascii=False), 60)
