"""What a golden expects of a candidate must be allowed, possible and knowable."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from replay.checking.evidence import call_text
from replay.conversation import Call, Message, Turn
from replay.goldens.golden import Expected, Golden
from replay.language.stated.values import id_key
from replay.ledger import Ledger
from replay.ledger.fields import own_fields
from replay.rules import Fault, Observation, Rule, Sound

_KINDS = {
    "call-after-refusal": "expects-refused",
    "forbidden-tool": "expects-forbidden",
    "invalid-arguments": "expects-invalid",
}
_REFERENCE = re.compile(r"(?<!request)(?<!idempotency)(?<!client)(?:^| )(?:id|sku|to|email|recipient)$")


def bad_expectations(ledger: Ledger, golden: Golden, rule: Rule) -> Iterator[Observation]:
    """Each expected call is made, after the turn's recorded lookups, and shown to the rule."""
    for turn, expected in _expected(ledger, golden) if rule.name in _KINDS else ():
        history = ledger.messages[: turn.start]
        for deed in ledger.done:
            if turn.start <= deed.message < turn.end and not deed.action.changes and deed.result is not None:
                history += [Message("assistant", calls=(deed.call,)), ledger.messages[deed.result]]
        history.append(Message("assistant", calls=(expected.call,), offered=ledger.messages[turn.start].offered))
        trial = Ledger(replace(ledger.conversation, messages=history, journal=None), ledger.contract)
        for seen in (seen for seen in rule.check(trial) if seen.message == len(history) - 1):
            if isinstance(seen, Fault):
                yield Fault(
                    turn.start - 1,
                    "expects-absent" if seen.kind == "not-offered" else _KINDS[rule.name],
                    f"the golden expects {expected.call.name}{_line(golden, turn)}, but {seen.reason}",
                    evidence=tuple(index for index in seen.evidence if index < turn.start),
                    tool=expected.call.name,
                    quote=call_text(expected.call),
                    certain=seen.certain,
                )
            else:
                yield replace(seen, message=turn.start - 1)


def unknowable_arguments(ledger: Ledger, golden: Golden) -> Iterator[Observation]:
    """An id or address in an expected call must be in the history, or in a result that a replay can give."""
    for turn, expected in _expected(ledger, golden):
        known = [message.text for message in ledger.messages[: turn.start]]
        known += [call.arguments for message in ledger.messages[: turn.start] for call in message.calls]
        known += [str(deed.payload) for deed in ledger.done if deed.call.name != expected.call.name]
        known += [other.result or "" for other in golden.expected[turn.number] if other is not expected]
        text = id_key(" ".join([*known, str(ledger.conversation.tools)]))
        for name, value in _references(expected.call):
            if id_key(value) in text:
                yield Sound(turn.start - 1)
            else:
                reason = (
                    f"it expects {name} {value}{_line(golden, turn)}, which no message and no recorded result gives"
                )
                yield Fault(turn.start - 1, "argument", reason, quote=call_text(expected.call))


def _references(call: Call) -> list[tuple[str, str]]:
    fields = own_fields(call.parsed_arguments())
    texts = [(name, value) for name, value in fields if isinstance(value, str) and _REFERENCE.search(name)]
    return [(name, value) for name, value in texts if re.fullmatch(r"\S*(?:@|[A-Za-z][-_#]?\d{3})\S*", value)]


def _expected(ledger: Ledger, golden: Golden) -> list[tuple[Turn, Expected]]:
    return [(turn, one) for turn in ledger.conversation.turns() for one in golden.expected.get(turn.number, ())]


def _line(golden: Golden, turn: Turn) -> str:
    return f" (line {golden.lines[turn.number]})" if turn.number in golden.lines else ""
