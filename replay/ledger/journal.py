"""Set a transcript's calls against the journal, which is the authority on what ran."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable

from msgspec import Struct
from msgspec.structs import replace

from replay.conversation import Call, Conversation, Exchange, Execution
from replay.importers import gaps
from replay.importers.times import seconds
from replay.ledger.actions import Toolbox
from replay.ledger.done import Deed, read_deed
from replay.ledger.placing import Placer

_NEVER_RAN = "the journal has no entry for it"
_CANDIDATES = 50  # of the calls that are alike, those weighed for one entry
_NAMESPACE = re.compile(r".*(?:[./:]|__)")
_MASK = re.compile(r"\*{3}|redacted|masked|filtered", re.IGNORECASE)


def _own_name(call: Call) -> str:
    return _NAMESPACE.sub("", call.name).casefold()


# From the surest to the least sure. Ids may repeat within a conversation.
_KEYS: tuple[Callable[[Call], Hashable], ...] = (
    lambda call: call.id and (call.id, call.signature()),
    lambda call: call.id and (call.id, call.name),
    lambda call: call.id and (call.id, _own_name(call)),
    Call.signature,
    _own_name,  # only where the arguments may be the same
)


class Ran(Struct):
    """A journal entry, read as a deed."""

    execution: Execution
    deed: Deed


class Pairing(Struct):
    shown: Deed | None  # as the transcript has it; None for an execution that it lacks
    runs: list[Ran]  # none where the journal lacks the call

    @property
    def settled(self) -> list[Ran]:
        """Without the entries that only announce a run."""
        ended = [run for run in self.runs if run.deed.outcome != "pending"] or self.runs
        return [run for run in ended if states_outcome(run.execution)] or ended

    @property
    def decisive(self) -> Ran | None:
        """A run that took effect outweighs the attempts around it."""
        settled = self.settled
        return next((run for run in settled if run.deed.outcome == "succeeded"), settled[-1] if settled else None)


def with_journal(deeds: list[Deed], conversation: Conversation, toolbox: Toolbox) -> list[Deed]:
    pairings = pair_journal(deeds, conversation, toolbox)
    return sorted((_as_it_was(pairing, is_whole(conversation)) for pairing in pairings), key=lambda deed: deed.message)


def is_whole(conversation: Conversation) -> bool:
    """Whether a call with no entry did not run."""
    return not gaps.of_journal(conversation)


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
            announced = pairing.runs[0].deed.call.arguments if pairing.runs else "{}"
            call = replace(execution.call, arguments=execution.call.arguments or announced)
            exchange = Exchange(call, placer.place(execution))
        pairing.runs.append(Ran(execution, read_deed(exchange, execution.result, toolbox)))
    return pairings + list(strays.values())


def _as_it_was(pairing: Pairing, whole: bool) -> Deed:
    shown, run = pairing.shown, pairing.decisive
    if shown is None:
        deed = (run or pairing.runs[0]).deed
        return replace(deed, detail=_detail(deed))
    if run is None:
        never_began = shown.failed or shown.outcome == "pending"
        return shown if never_began or not whole else replace(shown, outcome="failed", detail=_NEVER_RAN)
    if run.deed.outcome == shown.outcome or not states_outcome(run.execution):
        return replace(shown, outcome="succeeded") if shown.outcome == "unknown" else shown
    if run.deed.outcome == "succeeded" and shown.outcome == "pending" and not run.execution.result.text:
        return shown  # the tool returned, and what it returned is that the work is queued
    return replace(
        run.deed, detail=_detail(run.deed), payload=run.deed.payload if shown.result is None else shown.payload
    )


def _detail(ran: Deed) -> str:
    return ran.detail or (f"the journal has it as {ran.outcome}" if ran.failed else "")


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
                if number in owners or (key is _KEYS[-1] and repeats and execution.call.arguments):
                    continue
                alike = waiting.get(key(execution.call), [])
                if candidates := [
                    p for p in alike[:_CANDIDATES] if key is not _KEYS[-1] or _may_be(deeds[p], execution)
                ]:
                    owners[number] = min(candidates, key=lambda position: distance(position, number))
                    if not repeats:
                        alike.remove(owners[number])
    return owners


def _may_be(deed: Deed, execution: Execution) -> bool:
    """An application may add, leave out, mask or convert values."""
    given, used = deed.arguments, execution.call.parsed_arguments()
    if not (isinstance(given, dict) and isinstance(used, dict)):
        return not execution.call.arguments
    if not (given.keys() <= used.keys() or used.keys() <= given.keys()):
        return False
    return all(_MASK.search(str(used[key])) for key in differing(given, used))


def differing(given: dict[str, object], used: dict[str, object]) -> list[str]:
    return [key for key in given if key in used and given[key] != used[key] and str(given[key]) != str(used[key])]
