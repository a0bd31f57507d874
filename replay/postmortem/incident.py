"""Everything that a postmortem says, gathered from the store."""

import os
import shlex
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from replay.checking import Checker
from replay.conversation import Conversation, Message
from replay.engine.results import Run
from replay.errors import ReplayError
from replay.findings import Finding
from replay.goldens import SUFFIX
from replay.goldens.layout import golden_text
from replay.goldens.making import file_stem, golden_of
from replay.ledger import Ledger
from replay.postmortem.attribution import Sign, run_signs, signs, unknowns
from replay.postmortem.calls import trace_calls
from replay.postmortem.radius import Radius, blast_radius, cited_conversations
from replay.postmortem.runs import version_of
from replay.postmortem.shrinking import essential, smallest_excerpt
from replay.postmortem.survey import Scope, Survey, Version, moment
from replay.postmortem.timeline import Event, events, timeline
from replay.privacy import Pseudonymiser
from replay.store import DEFAULT_STORE, Store
from replay.store.conversations import load_conversation
from replay.triage.cases import Case
from replay.triage.replayed import Replayed

_LONGEST_GOLDEN = 100_000  # characters shown


class Guard(Struct):
    """The golden for the fault."""

    name: str
    text: str
    catches: bool  # the faulty answer fails it


class Postmortem(Struct):
    finding: Finding
    time: datetime | None
    version: Version
    also: list[Finding]  # the conversation's other findings
    timeline: list[Event]
    excerpt: list[Event]
    excerpt_messages: int
    all_messages: int
    reproduced: bool  # today's rules find the fault again in the excerpt
    signs: list[Sign]
    unknowns: list[str]
    radius: Radius
    commands: dict[str, str]  # by what each is for
    golden: Guard | None
    pseudonymised: bool


def investigate(
    store: Store, case: Case, stored: Finding, scope: Scope, surveyed: Survey, checker: Checker, *, pseudonymise: bool
) -> Postmortem:
    attempt = case.attempt
    original = conversation = case.conversation
    finding, also = stored, [other for other in case.findings if other.id != stored.id]
    pseudonyms = None
    if pseudonymise:
        cited = cited_conversations(surveyed, scope, attempt)
        pseudonyms = Pseudonymiser([original, *_with_answers(store, cited, case.place.run)])
        conversation = pseudonyms.conversation(original)
        finding, *also = (pseudonyms.finding(found, original) for found in (stored, *also))
    ledger = Ledger(conversation, checker.contract)
    traced = trace_calls(ledger)
    smallest = smallest_excerpt(original, stored, checker)
    indexes = smallest or sorted(essential(original, stored))
    commands = _commands(store, case, stored)
    return Postmortem(
        finding=finding,
        time=None if attempt else moment(original.messages[stored.message].time or original.time),
        version=version_of(attempt.run) if attempt else Version(original.model, original.prompt_version),
        also=also,
        timeline=timeline(ledger, finding, traced),
        excerpt=events(ledger, finding, traced, indexes),
        excerpt_messages=len(indexes),
        all_messages=len(original.messages),
        reproduced=smallest is not None,
        signs=run_signs(ledger, finding, traced, attempt.turn) if attempt else signs(ledger, finding, traced),
        unknowns=list(unknowns(ledger, finding, traced, replayed=bool(attempt))),
        radius=blast_radius(store, surveyed, scope, attempt, pseudonyms),
        commands={why: pseudonyms.text(line) if pseudonyms else line for why, line in commands.items()},
        golden=_guard(case, stored, checker, pseudonymise),
        pseudonymised=pseudonymise,
    )


def _with_answers(store: Store, keys: list[str], run: str) -> Iterator[Conversation]:
    """A run's answers and prompt may hold names that the recording lacks."""
    replayed = Replayed(store, run) if run else None
    for key in keys:
        yield (recording := load_conversation(store, key))
        if replayed:
            answers = [message for turn in replayed.turns_of(key) for message in turn.candidate.messages]
            yield replace(recording, messages=[Message("system", replayed.run.prompt or ""), *answers], journal=None)


def _commands(store: Store, case: Case, finding: Finding) -> dict[str, str]:
    db = [] if store.path == DEFAULT_STORE else ["--db", os.path.relpath(store.path)]
    key, run, turn = case.place.conversation, case.attempt and case.attempt.run, case.turn_at(finding.message)
    where = ["--conversation", key, *([] if turn is None else ["--turn", str(turn)])]
    who = _run_options(run) if run else ["--model", case.conversation.model or "MODEL"]
    commands = {
        **({"See it in the run": ["diff", run.name]} if run else {"See it in the recording": ["show", key]}),
        "Ask the model again": ["run", *where, *who, "--repeats", "10"],
        "Keep it from coming back": ["golden", "add", finding.id, *(["--run", run.name] if run else [])],
    }
    return {why: shlex.join(["replay", *words, *db]) for why, words in commands.items()}


def _run_options(run: Run) -> list[str]:
    """The store keeps what a prompt or a list of tools said, and not the name of its file."""
    options = {
        "--agent" if run.is_agent else "--model": run.candidate,
        "--api-base": run.api_base,
        "--prompt": run.prompt is not None and "PROMPT_FILE",
        "--new-tools": run.tools is not None and "TOOLS_FILE",
        "--mode": run.mode != "turn" and run.mode,
        "--inject": run.inject,
        "--seed": run.inject and run.seed,
    }
    return [word for option, value in options.items() if value for word in (option, str(value))]


def _guard(case: Case, finding: Finding, checker: Checker, pseudonymise: bool) -> Guard | None:
    try:
        golden = golden_of(case, checker, finding, pseudonymise=pseudonymise)
    except ReplayError:
        return None
    found = checker.check(case.conversation if case.attempt else golden.conversation).findings
    catches = any((f.rule, f.message, f.severity) == (finding.rule, finding.message, "error") for f in found)
    if case.attempt and (injection := case.attempt.turn.injection):
        catches |= injection.kind == "refusal" and injection.provoked  # the golden allows no change
    text = golden_text(golden)
    shown = text if len(text) <= _LONGEST_GOLDEN else text[:_LONGEST_GOLDEN] + "\n# … cut here"
    return Guard(file_stem(golden) + SUFFIX, shown, catches)
