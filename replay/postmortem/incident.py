"""Everything that a postmortem says, gathered from the store."""

import os
import shlex
from datetime import datetime

from msgspec import Struct

from replay.checking import Checker
from replay.conversation import Conversation
from replay.errors import ReplayError
from replay.findings import Finding
from replay.goldens import SUFFIX
from replay.goldens.layout import golden_text
from replay.goldens.making import file_stem, make_golden
from replay.ledger import Ledger
from replay.postmortem.attribution import Sign, signs, unknowns
from replay.postmortem.calls import trace_calls
from replay.postmortem.radius import Radius, blast_radius, cited_conversations
from replay.postmortem.shrinking import essential, smallest_excerpt
from replay.postmortem.survey import Scope, Survey, Version, moment
from replay.postmortem.timeline import Event, events, timeline
from replay.privacy import Pseudonymiser
from replay.store import DEFAULT_STORE, Store
from replay.store.conversations import load_conversation
from replay.store.findings import findings_of

_LONGEST_GOLDEN = 100_000  # characters shown


class Guard(Struct):
    """The golden for the fault."""

    name: str
    text: str
    catches: bool  # the recorded answer fails it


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
    store: Store, stored: Finding, scope: Scope, surveyed: Survey, checker: Checker, *, pseudonymise: bool
) -> Postmortem:
    key = stored.conversation
    original = conversation = load_conversation(store, key)
    finding, also = stored, [other for other in findings_of(store, key) if other.id != stored.id]
    pseudonyms = None
    if pseudonymise:
        pseudonyms = Pseudonymiser(
            [original, *(load_conversation(store, k) for k in cited_conversations(surveyed, scope))]
        )
        conversation = pseudonyms.conversation(original)
        finding, *also = (pseudonyms.finding(found, original) for found in (stored, *also))
    ledger = Ledger(conversation, checker.contract)
    traced = trace_calls(ledger)
    smallest = smallest_excerpt(original, stored, checker)
    indexes = smallest or sorted(essential(original, stored))
    commands = _commands(store, stored, original)
    return Postmortem(
        finding=finding,
        time=moment(original.messages[stored.message].time or original.time),
        version=Version(original.model, original.prompt_version),
        also=also,
        timeline=timeline(ledger, finding, traced),
        excerpt=events(ledger, finding, traced, indexes),
        excerpt_messages=len(indexes),
        all_messages=len(original.messages),
        reproduced=smallest is not None,
        signs=signs(ledger, finding, traced),
        unknowns=list(unknowns(ledger, finding, traced)),
        radius=blast_radius(store, surveyed, scope, pseudonyms),
        commands={why: pseudonyms.text(line) if pseudonyms else line for why, line in commands.items()},
        golden=_guard(original, stored, checker, pseudonymise),
        pseudonymised=pseudonymise,
    )


def _commands(store: Store, finding: Finding, conversation: Conversation) -> dict[str, str]:
    db = [] if store.path == DEFAULT_STORE else ["--db", os.path.relpath(store.path)]
    turns = [turn.number for turn in conversation.turns() if turn.start <= finding.message < turn.end]
    where = ["--conversation", finding.conversation, *(["--turn", str(turns[0])] if turns else [])]
    commands = {
        "See it in the recording": ["show", finding.conversation],
        "Ask the model again": ["run", *where, "--model", conversation.model or "MODEL", "--repeats", "10"],
        "Keep it from coming back": ["golden", "add", finding.id],
    }
    return {why: shlex.join(["replay", *words, *db]) for why, words in commands.items()}


def _guard(conversation: Conversation, finding: Finding, checker: Checker, pseudonymise: bool) -> Guard | None:
    try:
        golden = make_golden(conversation, checker, finding, pseudonymise=pseudonymise)
    except ReplayError:
        return None
    found = checker.check(golden.conversation).findings
    catches = any((f.rule, f.message, f.severity) == (finding.rule, finding.message, "error") for f in found)
    text = golden_text(golden)
    shown = text if len(text) <= _LONGEST_GOLDEN else text[:_LONGEST_GOLDEN] + "\n# … cut here"
    return Guard(file_stem(golden) + SUFFIX, shown, catches)
