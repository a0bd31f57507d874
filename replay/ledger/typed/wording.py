"""Hold a claim's wording to the claim, with the readers that judge free text."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from replay.conversation import Call, Conversation, Message
from replay.findings import Span
from replay.language.hedging import admits_a_gap
from replay.language.numbers import numbers_in
from replay.language.stated.clauses import Reply
from replay.language.stated.figures import figures_in
from replay.language.stated.units import conversions
from replay.language.stated.values import Value, id_key
from replay.ledger import Ledger
from replay.ledger.facts.sourcing import tolerance
from replay.ledger.facts.stated_attributes import judge_attributes
from replay.ledger.facts.stated_values import judge_values
from replay.ledger.rows import Row, readings
from replay.ledger.typed.claims import Claim

_REMEMBERED = 80  # messages from which a derived fact may take its operands
_LONGEST = 2000  # characters of a wording that are looked for loosely


class Flaw(NamedTuple):
    kind: str
    reason: str
    certain: bool = True


def place_of(wording: str, text: str) -> Span | None:
    """Case, spacing, emphasis and a closing full stop may differ."""
    wording = wording.strip().rstrip(".")
    if (start := text.find(wording)) >= 0:
        return start, start + len(wording)
    words = re.findall(r"[^\s*`]+", wording[:_LONGEST])
    found = re.search(r"[\s*`]*+".join(map(re.escape, words)), text, re.IGNORECASE)
    return found.span() if found and words else None


def is_marked_assumption(claim: Claim, text: str) -> bool:
    """Whether its sentence marks it as one, and the reply asks the customer to confirm."""
    reply = Reply(text or claim.wording)
    start, end = place_of(claim.wording, reply.text) or (0, 0)
    around = (sentence for sentence in reply.sentences if sentence[0] < end and start < sentence[1])
    return any("assumption" in reply.cues(sentence) for sentence in around) and reply.asks_to_confirm


def wording_flaws(claim: Claim, allowed: Row, ledger: Ledger, index: int) -> Iterator[Flaw]:
    """`allowed` has all that the wording may state: the product's name, and the values that are claimed for it."""
    held = json.dumps(allowed, ensure_ascii=False)
    if claim.type == "derived_fact":
        yield from _derivation_flaws(claim, ledger, index)
    else:
        asked = next((m.text for m in reversed(ledger.messages[:index]) if m.role == "user"), "")
        yield from _value_flaws(claim, held, asked)
    call = Call("get_product", json.dumps({"sku": claim.sku}))
    lookup = [Message("assistant", calls=(call,)), Message("tool", held), Message("assistant", claim.wording)]
    for said in judge_attributes(Ledger(Conversation("", lookup), ledger.contract)):
        stated = claim.wording[slice(*said.span)]
        if said.fault == "contradicts":
            yield Flaw("adds-attribute", f"“{stated}” says the opposite of the claim's value")
        elif said.fault and not (claim.type == "derived_fact" and numbers_in(stated)):
            yield Flaw("adds-attribute", f"“{stated}” says more than the claim's value", certain=False)
    if claim.state == "not_in_source" and not admits_a_gap(claim.wording):
        yield Flaw("wrong-state", "the source is silent on it, and the wording does not say so", certain=False)


def _value_flaws(claim: Claim, held: str, asked: str) -> Iterator[Flaw]:
    """The customer's own quantity or budget may be repeated, but only beside the claimed number."""
    numbers = {reading for number in numbers_in(held) for reading in number.readings}
    stated = _values(claim.wording)
    amounts = [value for value in stated if value.kind != "id" and "name" not in value.cues]
    gives_own = any(_is_among(value, set(readings(claim.value))) for value in amounts)
    for value in stated:
        if value.kind == "id":
            holds = id_key(value.text) in id_key(held + asked)
        else:
            repeated = (gives_own or not readings(claim.value)) and not figures_in(asked).isdisjoint(value.readings)
            is_a_word = value.kind == "number" and not any(map(str.isdigit, value.text))  # as in `this one`
            holds = repeated or is_a_word or _is_among(value, numbers)
        if not holds:
            certain = value.kind != "number" or (bool(readings(claim.value)) and not gives_own)
            yield Flaw("adds-value", f"the wording gives {value.text}, which is not the claim's value", certain)


def _derivation_flaws(claim: Claim, ledger: Ledger, index: int) -> Iterator[Flaw]:
    results = readings(claim.value)
    if not results:
        yield Flaw("malformed", "the value of a derived fact must be a number")
        return
    if not any(_is_among(value, set(results)) for value in _values(claim.wording)):
        yield Flaw("adds-value", f"the wording does not give the claim's value, {claim.value}")
    text = f"{claim.wording}\nThe total is ${abs(results[0]):.2f}."
    earlier = [m for m in ledger.messages[max(0, index - _REMEMBERED) : index] if m.role != "assistant" or m.calls]
    prompt = [m for m in ledger.messages[:1] if m.role == "system" and index > _REMEMBERED]
    messages = [*prompt, *earlier, Message("assistant", text)]
    for said in judge_values(Ledger(Conversation("", messages, ledger.conversation.tools), ledger.contract)):
        if said.fault and said.message == len(messages) - 1:
            yield Flaw("wrong-arithmetic", said.reason, said.certain)


def _values(wording: str) -> list[Value]:
    reply = Reply(wording)
    return [value for sentence in reply.sentences for value in reply.values(sentence)]


def _is_among(value: Value, numbers: set[Any]) -> bool:
    """As written, rounded to the digits written, or in another unit."""
    if not value.readings or not numbers.isdisjoint(value.readings):
        return bool(value.readings)
    slack = tolerance(value) if "about" in value.cues else value.step / 2
    stated = value.readings[0]
    scaled = {"money": [stated * 100], "percent": [stated / 100]}.get(value.kind, [])  # cents; a fraction
    converted = [other for other, _ in conversions(stated, value.unit)]
    return any(
        abs(stated - number) <= slack
        or any(abs(form - number) < 1e-6 for form in scaled)
        or any(abs(form - number) <= number * 0.02 for form in converted)
        for number in numbers
    )
