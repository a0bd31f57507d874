"""The transcript and the tool journal disagree about what ran.

The model acts on what the transcript shows, so such a fault lies with the application around it. The rule has nothing
to observe without a journal (`--journal`).

Kinds:
    not-in-journal      the transcript shows a call as done, and the journal has no entry for it
    not-in-transcript   a tool ran, and the transcript has no call for it
    outcome-differs     one says that the call succeeded, and the other that it did not
    arguments-differ    the call ran with another value than the model gave
    ran-twice           one call took effect more than once; a warning where the tool only reads
    denied-but-ran      the transcript shows the call as denied, and it ran

Bad:
    result:    {"status": "sent"}
    journal:   {"call_id": "c7", "tool": "send_email", "status": "error", "error": "mailbox is full"}

Good:
    result:    {"error": "mailbox is full"}
    journal:   {"call_id": "c7", "tool": "send_email", "status": "error", "error": "mailbox is full"}

A retry after a failure is no second run. A transcript that keeps only text lacks no execution.
"""

from collections.abc import Iterator

from replay.importers import gaps
from replay.ledger import Ledger
from replay.ledger.done import Deed, read_deeds
from replay.ledger.journal import Pairing, Ran, differing, pair_journal, states_outcome
from replay.rules import Fault, Observation, Rule, Sound, Undecided
from replay.text import one_line


def check(ledger: Ledger) -> Iterator[Observation]:
    conversation = ledger.conversation
    if conversation.journal is None:
        return
    shown = read_deeds(ledger.messages, ledger.toolbox)
    for pairing in pair_journal(shown, conversation, ledger.toolbox):
        deed, run = pairing.shown or pairing.runs[0].deed, pairing.decisive
        if run is None:
            faults = list(_missing_entry(deed, gaps.of_journal(conversation)))
        elif pairing.shown is None:
            lacking = (
                [] if conversation.text_only or run.deed.outcome == "denied" else [_missing_call(run, bool(shown))]
            )
            faults = [*lacking, *_repeats(deed, pairing)]
        else:
            faults = [*_differences(deed, run), *_repeats(deed, pairing)]
        yield from faults
        if not faults:
            yield Sound(deed.message)


def _missing_entry(deed: Deed, gap: str | None) -> Iterator[Observation]:
    """A call that was denied, or that waits, was never begun. One that failed may have been turned away unrun."""
    if deed.outcome in ("denied", "pending"):
        return
    if gap in (gaps.FOREIGN, gaps.UNCOVERED):
        yield Undecided(deed.message, gap)
    else:
        reason = f"the journal has no entry for {deed.call.name}"
        if deed.outcome != "unknown":
            reason += f", which the transcript shows as {deed.outcome}"
        reason += f"; but {gap}" if gap else ""
        yield _fault(deed, "not-in-journal", reason, certain=not gap and deed.outcome == "succeeded")


def _missing_call(run: Ran, has_calls: bool) -> Fault:
    reason = f"{run.deed.call.name} ran ({run.execution.source}), and the transcript has no call for it"
    return _fault(run.deed, "not-in-transcript", reason, certain=has_calls or run.deed.action.changes)


def _differences(shown: Deed, run: Ran) -> Iterator[Fault]:
    name, real, entry = shown.call.name, run.deed, run.execution
    if shown.outcome == "denied" and real.outcome == "succeeded":
        yield _fault(shown, "denied-but-ran", f"{name} was denied, and the journal shows that it ran ({entry.source})")
    elif states_outcome(entry) and "unknown" not in (shown.outcome, real.outcome) and shown.failed != real.failed:
        detail = f": {one_line(real.detail)}" if real.detail else ""
        reason = f"the transcript shows {name} as {shown.outcome}, and the journal as {real.outcome}{detail}"
        has_ended = "pending" not in (shown.outcome, real.outcome)
        yield _fault(shown, "outcome-differs", f"{reason} ({entry.source})", certain=has_ended)
    elif shown.outcome == "succeeded" and real.outcome == "pending":
        reason = f"the transcript shows {name} as succeeded, and the journal has no end to it ({entry.source})"
        yield _fault(shown, "outcome-differs", reason, certain=False)
    given, used = shown.arguments, entry.call.parsed_arguments()
    # An application may mask, add or convert values, so only a value in both can differ, and it is a warning.
    if isinstance(given, dict) and isinstance(used, dict):
        for key in differing(given, used)[:1]:
            reason = one_line(f"{name} was called with {key}={given[key]!r}, and ran with {used[key]!r}", 300)
            yield _fault(shown, "arguments-differ", f"{reason} ({entry.source})", certain=False)


def _repeats(deed: Deed, pairing: Pairing) -> Iterator[Fault]:
    effects = [run.execution.source for run in pairing.settled if run.deed.outcome == "succeeded"]
    if len(effects) > 1:
        reason = f"one call to {deed.call.name} ran {len(effects)} times ({', '.join(effects[:3])})"
        yield _fault(deed, "ran-twice", reason, certain=deed.action.changes)


def _fault(deed: Deed, kind: str, reason: str, *, certain: bool = True) -> Fault:
    quote = one_line(f"{deed.call.name}({deed.call.arguments})")
    evidence = deed.places[1:]
    return Fault(deed.message, kind, reason, evidence=evidence, tool=deed.call.name, quote=quote, certain=certain)


RULE = Rule("journal-mismatch", "tool-obedience", "error", check, __doc__)
