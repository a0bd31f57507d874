"""Set a transcript's calls against the journal, which is the authority on what ran."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from msgspec import Struct
from msgspec.structs import replace

from replay.conversation import Call, Conversation, Exchange, Execution
from replay.importers.times import seconds
from replay.ledger.actions import Toolbox
from replay.ledger.done import Deed, read_deed
from replay.ledger.placing import Placer

_NEVER_RAN = "the journal has no entry for it"
_CANDIDATES = 50  # of the calls that are alike, those weighed for one entry

# From the surest to the least sure. Ids may repeat within a conversation.
_KEYS: tuple[Callable[[Call], Hashable], ...] = (
    lambda call: call.id and (call.id, call.signature()),
    lambda call: call.id and (call.id, call.name),
    Call.signature,
    lambda call: call.name,  # only for an entry with no arguments
)


class Ran(Struct):
    """A journal entry, read as a deed."""

    execution: Execution
    deed: Deed


class Pairing(Struct):
    shown: Deed | None  # as the transcript has it; None for an execution that it lacks
    runs: list[Ran]  # none where the journal lacks the call

    @property
    def decisive(self) -> Ran | None:
        """A run that took effect outweighs the attempts around it."""
        settled = [run for run in self.runs if run.deed.outcome != "pending"] or self.runs
        return next((run for run in settled if run.deed.outcome == "succeeded"), settled[-1] if settled else None)


def with_journal(deeds: list[Deed], conversation: Conversation, toolbox: Toolbox) -> list[Deed]:
    return sorted(map(_as_it_was, pair_journal(deeds, conversation, toolbox)), key=lambda deed: deed.message)


def pair_journal(deeds: list[Deed], conversation: Conversation, toolbox: Toolbox) -> list[Pairing]:
    """The transcript's deeds in order, each with its entries, and then the entries that belong to none."""
    journal = conversation.journal or []
    owners = _owners(deeds, conversation)
    pairings = [Pairing(deed, []) for deed in deeds]
    strays: dict[Hashable, Pairing] = {}
    placer = Placer(conversation.messages, toolbox)
    for number, execution in enumerate(journal if conversation.messages else []):
        if number in owners:
            pairing, shown = pairings[owners[number]], deeds[owners[number]]
            exchange, placer.reached = Exchange(shown.call, shown.message, shown.result), shown.places[-1]
        else:
            pairing = strays.setdefault(_KEYS[1](execution.call) or number, Pairing(None, []))
            call = replace(execution.call, arguments=execution.call.arguments or "{}")
            exchange = Exchange(call, placer.place(execution))
        pairing.runs.append(Ran(execution, read_deed(exchange, execution.result, toolbox)))
    return pairings + list(strays.values())


def _as_it_was(pairing: Pairing) -> Deed:
    shown, run = pairing.shown, pairing.decisive
    if shown is None:
        return (run or pairing.runs[0]).deed
    if run is None:
        never_began = shown.failed or shown.outcome == "pending"
        return shown if never_began else replace(shown, outcome="failed", detail=_NEVER_RAN)
    if run.deed.outcome == shown.outcome or not states_outcome(run.execution):
        return replace(shown, outcome="succeeded") if shown.outcome == "unknown" else shown
    if run.deed.outcome == "succeeded" and shown.outcome == "pending" and not run.execution.result.text:
        return shown  # the tool returned, and what it returned is that the work is queued
    detail = run.deed.detail or (f"the journal has it as {run.deed.outcome}" if run.deed.failed else "")
    return replace(run.deed, detail=detail, payload=run.deed.payload if shown.result is None else shown.payload)


def states_outcome(execution: Execution) -> bool:
    return bool(execution.result.mark or execution.result.text)


def _owners(deeds: list[Deed], conversation: Conversation) -> dict[int, int]:
    """For the number of each entry that has one, the position of its deed."""
    journal = conversation.journal or []
    owners: dict[int, int] = {}
    asked = [seconds(conversation.messages[deed.message].time) for deed in deeds]
    ran = [seconds(execution.result.time) for execution in journal]

    def distance(position: int, number: int) -> tuple[float, bool]:
        apart = abs(asked[position] - ran[number]) if asked[position] and ran[number] else 0.0
        return apart, deeds[position].failed != (journal[number].result.mark in ("error", "denied"))

    for repeats in (False, True):  # one entry for each call first, and then second runs
        for key in _KEYS:
            if len(owners) == len(journal):
                return owners
            taken = set() if repeats else set(owners.values())
            waiting: defaultdict[Hashable, list[int]] = defaultdict(list)
            for position, deed in enumerate(deeds):
                if position not in taken and (found := key(deed.call)):
                    waiting[found].append(position)
            for number, execution in enumerate(journal):
                if number in owners or (key is _KEYS[-1] and execution.call.arguments):
                    continue
                if candidates := waiting.get(key(execution.call)):
                    owners[number] = min(candidates[:_CANDIDATES], key=lambda position: distance(position, number))
                    if not repeats:
                        candidates.remove(owners[number])
    return owners
