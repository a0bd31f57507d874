"""Apply the repairs that the contract's invariants declare to a draft."""

import json
from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from replay.contract import Contract
from replay.contract.enforcing import repaired
from replay.contract.repairs import Change
from replay.guard.live import Messages, as_reply, live_ledger
from replay.importers.openai_chat import write_message
from replay.ledger.subjects import subjects


class Repaired(Struct, frozen=True):
    message: str | Mapping[str, Any]  # text for a draft in text, and otherwise a message in OpenAI Chat shape
    changes: list[Change]


def repair(messages: Messages, draft: str | Mapping[str, Any], contract: Contract) -> Repaired:
    """The draft with its structured output and its calls' arguments repaired; the draft itself if none needs it.

    What no repair mends stays as it was, so `review` the result.
    """
    ledger = live_ledger([*messages, as_reply(draft)], None, contract)
    last = len(ledger.messages) - 1
    text, calls = ledger.messages[last].text, ledger.messages[last].calls
    changes: list[Change] = []
    for subject in subjects(ledger, start=last):
        scope, made = repaired(subject.invariants, subject.scope)
        changes += made
        if made and subject.deed:
            mended = replace(subject.deed.call, arguments=json.dumps(scope["args"], ensure_ascii=False))
            calls = tuple(mended if call is subject.deed.call else call for call in calls)
        elif made and subject.span:
            start, end = subject.span
            indent = 2 if "\n" in text[start:end] else None
            text = text[:start] + json.dumps(scope["output"], ensure_ascii=False, indent=indent) + text[end:]
    if not changes:
        return Repaired(draft, [])
    message = replace(ledger.messages[last], text=text, calls=calls)
    return Repaired(text if isinstance(draft, str) else write_message(message), changes)
