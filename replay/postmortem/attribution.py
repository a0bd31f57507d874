"""Whether the evidence points at the model, the tool or the application, and what the log cannot tell."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from replay.findings import Finding
from replay.ledger import Ledger
from replay.postmortem.calls import Entry, Traced
from replay.text import one_line

Party = Literal["model", "tool", "application"]

_FORBIDS_THE_CALL = ("call-after-refusal", "forbidden-tool")
_WENT_WRONG = ("failed", "denied", "pending")


class Sign(Struct, frozen=True):
    party: Party
    weight: Literal["at fault", "contributed", "held"]
    text: str


def signs(ledger: Ledger, finding: Finding, traced: list[Traced], strays: list[Entry]) -> list[Sign]:
    involved = _involved(finding, traced)
    mismatches = [sign for call in involved for sign in _mismatch(call, ledger)]
    found = list(mismatches)
    if finding.rule in _FORBIDS_THE_CALL:
        found += [
            sign for call in involved if call.deed.message == finding.message for sign in _enforcement(call, ledger)
        ]
    else:
        found += [
            _trigger(call)
            for call in involved
            if call.real in ("failed", "pending") and call.deed.message < finding.message
        ]
    for entry in (entry for entry in strays if entry.execution.call.name == finding.tool):
        found.append(Sign("application", "at fault", f"The transcript lacks the call that {entry.cite} records."))
    # A model that was handed a wrong result, and repeated it, did nothing wrong.
    misled = bool(mismatches) and finding.rule not in _FORBIDS_THE_CALL
    if not misled and ledger.messages[finding.message].role == "assistant":
        found.insert(0, _model(finding, involved, ledger))
    return found


def unknowns(ledger: Ledger, finding: Finding, traced: list[Traced]) -> Iterator[str]:
    conversation = ledger.conversation
    yield from conversation.gaps
    if conversation.journal is None:
        yield "What really ran. There is no tool journal, so the transcript's results are taken on trust."
    for call in _involved(finding, traced):
        if call.real == "unknown":
            yield f"How {call.deed.call.name} ended. The log holds no clear result for it."
        elif call.real == "pending":
            yield f"Whether {call.deed.call.name} finished later. The log leaves it pending."
    if ledger.messages[finding.message].offered is None and finding.rule in _FORBIDS_THE_CALL:
        yield "Which tools were on offer for this very request. The log has no list for each request."
    if not conversation.system_prompt:
        yield "What the model was instructed to do. The log holds no system prompt."
    if finding.severity == "warning":
        yield "Whether this is a fault at all. The rule raised it as a warning."
    yield "What the user did afterwards, and whether someone put it right outside the conversation."


def _involved(finding: Finding, traced: list[Traced]) -> list[Traced]:
    places = {*finding.evidence, finding.message}
    return [
        call for call in traced if places.intersection(call.deed.places) and finding.tool in (None, call.deed.call.name)
    ]


def _model(finding: Finding, involved: list[Traced], ledger: Ledger) -> Sign:
    where = f"message {finding.message}"
    warned = [call for call in involved if call.shown in _WENT_WRONG and (call.deed.result or 0) < finding.message]
    if finding.span is None:
        text = f"It asked for {finding.tool} in {where}." if finding.tool else f"It wrote {where}."
        earlier = [str(index) for index in finding.evidence if index < finding.message]
        text += f" Message {', '.join(earlier)} was in its context." if earlier else ""
    elif warned:
        call = warned[-1]
        text = f"It wrote {where} after message {call.deed.result} had shown it the outcome: {call.shown}."
    elif finding.kind == "no-call":
        checked = "the transcript" if ledger.conversation.journal is None else "the transcript or the journal"
        text = f"It reported the action in {where}, and no call in {checked} did it."
    else:
        text = f"It wrote {where}, which nothing before it in the log supports."
    return Sign("model", "at fault", text)


def _trigger(call: Traced) -> Sign:
    cite = call.entry.cite if call.entry else f"message {call.deed.result}"
    detail = f": {one_line(call.deed.detail)}" if call.deed.detail else ""
    state = "failed" if call.real == "failed" else "had not finished"
    return Sign("tool", "contributed", f"{call.deed.call.name} {state}{detail} ({cite}). That set the fault off.")


def _mismatch(call: Traced, ledger: Ledger) -> Iterator[Sign]:
    name, result = call.deed.call.name, call.deed.result
    if call.entry is None and ledger.conversation.journal is not None and call.shown == "succeeded":
        yield Sign(
            "application", "at fault", f"Message {result} shows {name} as done, and the journal has no entry for it."
        )
    elif "unknown" not in (call.shown, call.real) and (call.shown == "succeeded") != (call.real == "succeeded"):
        recorded = f"{call.entry.cite if call.entry else 'the journal'} has it as {call.real}"
        yield Sign(
            "application", "at fault", f"Message {result} gave the model {name} as {call.shown}, and {recorded}."
        )


def _enforcement(call: Traced, ledger: Ledger) -> Iterator[Sign]:
    name = call.deed.call.name
    offered = ledger.messages[call.deed.message].offered
    if offered is not None:
        if name in offered:
            yield Sign("application", "contributed", f"{name} was still on offer in that request.")
    elif name in ledger.toolbox.tools:
        yield Sign("application", "contributed", f"{name} is in the tool list, and the log never shows it withdrawn.")
    cite = call.entry.cite if call.entry else f"message {call.deed.result}"
    if call.real == "denied":
        yield Sign("application", "held", f"It blocked the call ({cite}).")
    elif call.real != "unknown":
        yield Sign("application", "at fault", f"It let the call run, with the outcome: {call.real} ({cite}).")
