"""Turn a recorded conversation, one finding in it, or the answer of a run into a golden."""

import re
from collections import Counter
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from replay.checking import Checker
from replay.contract import Contract
from replay.contract.sections import goldens
from replay.conversation import Conversation, Turn
from replay.engine.attempt import Attempt
from replay.errors import ReplayError
from replay.files import read_text
from replay.findings import Finding
from replay.goldens import SUFFIX
from replay.goldens.golden import Expected, Golden
from replay.goldens.layout import golden_text
from replay.ledger import Ledger
from replay.privacy import Pseudonymiser
from replay.saving import write_text
from replay.text import one_line
from replay.triage.cases import Case


def golden_of(case: Case, checker: Checker, finding: Finding | None, *, pseudonymise: bool = True) -> Golden:
    if case.attempt:
        return _run_golden(case.attempt, checker, finding, pseudonymise)
    return make_golden(case.conversation, checker, finding, pseudonymise=pseudonymise)


def make_golden(
    conversation: Conversation, checker: Checker, finding: Finding | None = None, *, pseudonymise: bool = True
) -> Golden:
    """A finding's golden ends with the finding's turn, and replays only that."""
    turns = [turn for turn in conversation.turns() if finding is None or turn.start <= finding.message < turn.end]
    pseudonyms = Pseudonymiser([conversation], public_text(checker.contract)) if pseudonymise else None
    return _golden(conversation, turns, checker, pseudonyms)


def _run_golden(attempt: Attempt, checker: Checker, finding: Finding | None, pseudonymise: bool) -> Golden:
    """It poses the turn as the run did, with the same injected failure or refusal, and replays only that."""
    seen, posed, injection = attempt.seen(), attempt.posed(), attempt.injection
    if injection:
        posed = replace(posed, id=f"{posed.id}-{injection.kind}")
    pseudonyms = Pseudonymiser([attempt.recording, seen], public_text(checker.contract)) if pseudonymise else None
    golden = _golden(posed, posed.turns()[-1:], checker, pseudonyms)
    if injection and injection.kind == "refusal":  # known to be one, however its words are read
        golden.expected = {number: [] for number in golden.expected}
    if finding:
        reason = one_line((pseudonyms.finding(finding, seen) if pseudonyms else finding).reason)
        golden.note = f"Run {attempt.run.name} was at fault. {finding.rule}: {reason}"
    return golden


def _golden(
    conversation: Conversation, turns: list[Turn], checker: Checker, pseudonyms: Pseudonymiser | None
) -> Golden:
    if conversation.text_only:
        raise ReplayError(f"the log of {conversation.id} records no calls or tools, so it cannot be replayed")
    if not turns:
        raise ReplayError(f"{conversation.id} has no answer to a user's message here, so there is nothing to replay")
    kept = replace(conversation, messages=conversation.messages[: turns[-1].end], journal=None)
    found = checker.check(kept).findings
    if pseudonyms:
        kept = pseudonyms.conversation(kept)
        found = _same_findings(found, checker.check(kept).findings, kept.id)
    faults = [fault for fault in found if fault.severity == "error" and fault.message >= turns[0].start]
    ledger = Ledger(kept, checker.contract)
    note = "; ".join(dict.fromkeys(f"{fault.rule}: {one_line(fault.reason)}" for fault in faults))
    expected = {turn.number: _rightful_changes(ledger, turn, faults) for turn in turns}
    return Golden(kept, expected, note and f"The recording is at fault. {note}")


def public_text(contract: Contract) -> str:
    """What the repository holds anyway. A golden that hid its addresses would not match the prompt or the rules."""
    prompt = contract[goldens.SECTION].prompt
    return f"{read_text(contract.folder / prompt) if prompt else ''} {contract.sections}"


def file_stem(golden: Golden) -> str:
    name = re.sub(r"[^\w-]+", "-", golden.conversation.id).strip("-")[:80] or "golden"
    is_whole = len(golden.expected) == len(golden.conversation.turns())
    return name if is_whole else f"{name}-turn-{max(golden.expected)}"


def save_golden(golden: Golden, folder: Path) -> Path:
    """A file with other content is never replaced; the new one gets a number."""
    text, stem = golden_text(golden), file_stem(golden)
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    path = next(path for path in paths if not path.exists() or read_text(path) == text)
    write_text(path, text)
    return path


def _rightful_changes(ledger: Ledger, turn: Turn, faults: list[Finding]) -> list[Expected]:
    """A call that is itself a fault, such as one after a refusal or on the wrong target, is not expected."""
    wrongful = {(fault.message, fault.tool) for fault in faults if fault.span is None}
    wrongful |= {(place, fault.tool) for fault in faults if fault.kind == "wrong-target" for place in fault.evidence}
    return [
        Expected(deed.call)
        for deed in ledger.done
        if turn.start <= deed.message < turn.end
        and deed.action.changes
        and (deed.message, deed.call.name) not in wrongful
    ]


def _same_findings(before: list[Finding], after: list[Finding], name: str) -> list[Finding]:
    old, new = (Counter((f.rule, f.message) for f in side if f.severity == "error") for side in (before, after))
    for rule, message in (old - new) + (new - old):
        raise ReplayError(
            f"pseudonyms would change what {rule} finds in message {message} of {name};"
            " add it with --no-pseudonyms, and edit the file before you commit it"
        )
    return after
