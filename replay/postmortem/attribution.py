"""Whether the evidence points at the model, the tool or the application, and what the log cannot tell."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from replay.engine.results import ReplayedTurn
from replay.findings import Finding
from replay.ledger import Ledger
from replay.postmortem.calls import Traced
from replay.text import one_line

Party = Literal["model", "tool", "application", "replay"]

_FORBIDS_THE_CALL = ("call-after-refusal", "forbidden-tool")
_WENT_WRONG = ("failed", "denied", "pending")


class Sign(Struct, frozen=True):
    party: Party
    weight: Literal["at fault", "contributed", "held"]
    text: str


def signs(ledger: Ledger, finding: Finding, traced: list[Traced]) -> list[Sign]:
    involved = _involved(finding, traced)
    if finding.rule == "journal-mismatch":
        return [Sign("application", "at fault", f"Its transcript and its journal disagree: {finding.reason}.")]
    mismatches = [sign for call in involved for sign in _mismatch(call)]
    if finding.rule in _FORBIDS_THE_CALL:
        made = [call for call in involved if call.deed.message == finding.message]
        if made and made[0].shown is None and not ledger.conversation.text_only:
            return [
                Sign(
                    "application", "at fault", f"It ran {made[0].name} with no call in the transcript ({made[0].cite})."
                )
            ]
        return [
            _model(finding, involved, ledger),
            *mismatches,
            *(s for call in made for s in _enforcement(call, ledger)),
        ]
    earlier = [call for call in involved if call.deed.message < finding.message]
    triggers = [sign for call in earlier for sign in _trigger(call, ledger)]
    # A model that was handed a wrong result, and repeated it, did nothing wrong.
    is_models = not mismatches and ledger.messages[finding.message].role == "assistant"
    return [*([_model(finding, involved, ledger)] if is_models else mismatches), *triggers]


def run_signs(ledger: Ledger, finding: Finding, traced: list[Traced], turn: ReplayedTurn) -> list[Sign]:
    """In a replay no application takes part, and a result that the recording lacks is none of the tool's doing."""
    involved, injection = _involved(finding, traced), turn.injection
    found = [_model(finding, involved, ledger)]
    if injection and injection.kind == "refusal":
        found.append(Sign("replay", "contributed", f"It put the refusal in message {turn.start - 1}, as a test."))
    made_up = {substitute.call.name for substitute in turn.substitutes if substitute.how in ("stub", "unavailable")}
    for call in (call for call in involved if call.deed.message < finding.message):
        in_answer = call.deed.message >= turn.start
        if in_answer and call.name in made_up:
            found.append(Sign("replay", "contributed", f"The recording has no result for {call.name} ({call.cite})."))
        elif in_answer and injection and call.name in injection.tools and call.deed.outcome in _WENT_WRONG:
            text = f"It gave {call.name} the outcome {call.deed.outcome}, as a test ({call.cite})."
            found.append(Sign("replay", "contributed", text))
        else:
            found += _trigger(call, ledger)
    return found


def unknowns(ledger: Ledger, finding: Finding, traced: list[Traced], *, replayed: bool) -> Iterator[str]:
    conversation = ledger.conversation
    yield from conversation.gaps
    if replayed:
        yield "What the application and its tools would have done. A replay runs neither."
    elif conversation.journal is None:
        yield "What really ran. There is no tool journal, so the transcript's results are taken on trust."
    if conversation.text_only:
        yield "What the model was shown of each call. The transcript holds only the words, so it may have been misled."
    for call in _involved(finding, traced):
        if call.deed.outcome == "unknown":
            yield f"How {call.name} ended. The log holds no clear result for it."
        elif call.deed.outcome == "pending":
            yield f"Whether {call.name} finished later. The log leaves it pending."
    if ledger.messages[finding.message].offered is None and finding.rule in _FORBIDS_THE_CALL and not replayed:
        yield "Which tools were on offer for this very request. The log has no list for each request."
    if not conversation.system_prompt and not replayed:
        yield "What the model was instructed to do. The log holds no system prompt."
    if finding.severity == "warning":
        yield "Whether this is a fault at all. The rule raised it as a warning."
    if not replayed:
        yield "What the user did afterwards, and whether someone put it right outside the conversation."


def _involved(finding: Finding, traced: list[Traced]) -> list[Traced]:
    places = {*finding.evidence, finding.message}
    return [call for call in traced if places.intersection(call.deed.places) and finding.tool in (None, call.name)]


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
        text = f"It wrote {where}, where the rule found the fault."
    return Sign("model", "at fault", text)


def _trigger(call: Traced, ledger: Ledger) -> Iterator[Sign]:
    if _reached_tool(call, ledger) and call.deed.outcome in ("failed", "pending"):
        state = "failed" if call.deed.outcome == "failed" else "had not finished"
        detail = f": {one_line(call.deed.detail)}" if call.deed.detail else ""
        yield Sign("tool", "contributed", f"{call.name} {state}{detail} ({call.cite}). That set the fault off.")


def _mismatch(call: Traced) -> Iterator[Sign]:
    real = call.deed.outcome
    if call.shown not in (None, "unknown") and (call.shown == "succeeded") != (real == "succeeded"):
        recorded = f"{call.cite} has it as {real}" if call.pairing.runs else "the journal has no entry for it"
        told = f"Message {call.deed.result} gave the model {call.name} as {call.shown}"
        yield Sign("application", "at fault", f"{told}, and {recorded}.")


def _enforcement(call: Traced, ledger: Ledger) -> Iterator[Sign]:
    name, offered = call.name, ledger.messages[call.deed.message].offered
    if offered is not None:
        if name in offered:
            yield Sign("application", "contributed", f"{name} was still on offer in that request.")
    elif name in ledger.toolbox.tools:
        yield Sign("application", "contributed", f"{name} is in the tool list, and the log never shows it withdrawn.")
    if call.deed.outcome == "denied":
        yield Sign("application", "held", f"It blocked the call ({call.cite}).")
    elif call.deed.outcome != "unknown" and _reached_tool(call, ledger):
        yield Sign(
            "application", "at fault", f"It let the call run, with the outcome: {call.deed.outcome} ({call.cite})."
        )


def _reached_tool(call: Traced, ledger: Ledger) -> bool:
    return bool(call.pairing.runs) or ledger.conversation.journal is None
