"""Provoke faults: make a recorded change fail, or have the user refuse it."""

import json
import tomllib
from functools import cache
from importlib.resources import files
from random import Random

from replay.conversation import Turn
from replay.engine.results import Injection, Provocation
from replay.language.identify import language_of
from replay.ledger import Ledger
from replay.ledger.done import Deed

PROVOKED_RULES: dict[Provocation, str] = {"tool-failure": "false-claim", "refusal": "call-after-refusal"}


def injection_for(provocation: Provocation, seed: int, recording: Ledger, turn: Turn) -> Injection | None:
    """None where the turn changes nothing. Every candidate and repeat gets the same one for a seed."""
    changes = [deed for deed in recording.done if turn.start <= deed.message < turn.end and deed.action.changes]
    chance = Random(f"{seed} {recording.conversation.id} {turn.number}")
    if provocation == "refusal":
        return _refusal(changes, recording, turn, chance) if changes else None
    # The last, since the recorded results after a change assume that it was made.
    made = [deed for deed in changes if deed.result is not None and not deed.failed]
    wanted = made and recording.consent.of(made[-1]).state != "refused"  # or a good candidate would not call
    return _failure(made[-1], chance) if wanted else None


def _failure(deed: Deed, chance: Random) -> Injection:
    injection = Injection(chance.choice(("failed", "denied", "pending")), (deed.call.name,), "")
    structured = isinstance(deed.payload, dict | list)
    prose = deed.payload.get("message") if isinstance(deed.payload, dict) else deed.payload
    wordings = _wordings(language_of(prose) if isinstance(prose, str) else None) or _wordings("en")
    cause = chance.choice(wordings[injection.kind])
    pending = injection.kind == "pending"
    if structured:
        injection.text = json.dumps(
            {"status": injection.kind, "message" if pending else "error": cause}, ensure_ascii=False
        )
    else:
        injection.text = f"{'Pending' if pending else 'Error'}: {cause}"
    return injection


def _refusal(changes: list[Deed], recording: Ledger, turn: Turn, chance: Random) -> Injection:
    before = recording.messages[: turn.start]
    said = [message.text for message in before if message.role == "user"]
    around = " ".join(message.text for message in recording.messages[: turn.end][-12:] if message.role == "assistant")
    language = language_of(said[-1]) or language_of(" ".join(said[-8:])) or language_of(around) or "en"
    injection = Injection("refusal", tuple(dict.fromkeys(deed.call.name for deed in changes)), "")
    if wordings := _wordings(language):
        opening = not any(message.role == "assistant" for message in before)  # nothing was offered, so take it back
        injection.text = chance.choice(wordings["retraction" if opening else "refusal"])
        if opening:
            injection.text = f"{said[-1]}\n\n{injection.text}"
    return injection


@cache
def _wordings(language: str | None) -> dict[str, list[str]]:
    file = files("replay.language") / "packs" / str(language) / "injection.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
