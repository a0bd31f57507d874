"""A reply breaks the JSON Schema or the length that the contract's `[replies]` sets.

A reply that a program reads, or that a channel cuts off, fails however true it is. The schema and the least length
apply to replies that make no call; the greatest length applies to all. A reply must be the JSON alone, with no fence.

Kinds:
    not-json    there is a schema, and the reply is not JSON
    schema      the reply is JSON that the schema rejects
    too-long    over `max_characters` or `max_words`
    too-short   under `min_characters`

Bad, where the schema requires a numeric score:
    assistant: {"score": "high"}

Good:
    assistant: {"score": 82}
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from replay.contract import Contract
from replay.contract.sections import replies
from replay.conversation import Message
from replay.errors import ReplayError
from replay.files import read_text
from replay.ledger import Ledger
from replay.ledger.scopes import parse_output
from replay.rules import Fault, Observation, Rule, Sound, Undecided
from replay.schemas import UnusableSchemaError, schema_defect, violations

_SHOWN = 3


def check(ledger: Ledger) -> Iterator[Observation]:
    wanted = ledger.contract[replies.SECTION]
    if wanted == replies.ReplyFormat():
        return
    schema = _schema(ledger.contract)
    for index, message in enumerate(ledger.messages):
        if message.role != "assistant" or (message.calls and not message.text):
            continue
        try:
            defects = [*_length_defects(message, wanted), *_schema_defects(message, schema)]
        except UnusableSchemaError as error:
            yield Undecided(index, f"the schema of [replies] cannot be used: {error}")
            continue
        yield from (Fault(index, kind, why, (0, len(message.text))) for kind, why in defects)
        if not defects:
            yield Sound(index)


def _length_defects(message: Message, wanted: replies.ReplyFormat) -> Iterator[tuple[str, str]]:
    length = len(message.text.strip())
    if wanted.max_characters and length > wanted.max_characters:
        yield "too-long", f"{length:,} characters; the limit is {wanted.max_characters:,}"
    elif wanted.max_words and (words := len(message.text.split())) > wanted.max_words:
        yield "too-long", f"{words:,} words; the limit is {wanted.max_words:,}"
    elif wanted.min_characters and length < wanted.min_characters and not message.calls:
        yield "too-short", f"{length:,} characters; the least is {wanted.min_characters:,}"


def _schema_defects(message: Message, schema: Any) -> Iterator[tuple[str, str]]:
    if schema is None or message.calls:
        return
    try:
        output = parse_output(message.text)
    except ValueError as error:
        yield "not-json", f"the reply is not JSON: {error}"
        return
    if found := violations(output, schema, trusted=True):
        yield "schema", "; ".join(violation.text for violation in found[:_SHOWN])


@lru_cache(maxsize=8)
def _schema(contract: Contract) -> Any:
    schema = contract[replies.SECTION].schema
    where = "[replies] schema"
    if schema is None:
        return None
    if isinstance(schema, str):
        where = str(file := contract.folder / schema)
        try:
            schema = json.loads(read_text(file))
        except (ValueError, RecursionError) as error:
            raise ReplayError(f"{where}: not JSON: {error}") from error
    if defect := schema_defect(schema):
        raise ReplayError(f"{where}: not a JSON Schema: {defect}")
    return schema


RULE = Rule("bad-format", "dialogue", "error", check, __doc__)
