"""Put the answers of some runs before the judge."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from replay.contract import Contract
from replay.engine.cache import CachePolicy
from replay.engine.candidate import Reply, Request, TurnError
from replay.engine.client import Client
from replay.engine.results import ReplayedTurn, Run
from replay.engine.workers import work_through
from replay.judge.entries import Entry, entries_of
from replay.judge.hearings import Hearing, hearings, letters_asked
from replay.judge.rubrics import RUBRICS, Rubric, rubric_named
from replay.judge.verdicts import failures, is_readable, read_verdicts
from replay.store import Store
from replay.store.conversations import load_conversation
from replay.store.judgements import Judgement
from replay.store.replies import StoredReplies

Judged = list[tuple[str, Judgement]]  # each with its run


@dataclass(frozen=True)
class JudgeSettings:
    rubrics: Sequence[str] = ()  # default: all
    policy: str | None = None  # default: the system prompt
    seed: int = 0
    concurrency: int = 8
    cache: CachePolicy = "auto"

    def chosen(self) -> list[Rubric]:
        return [rubric_named(name) for name in dict.fromkeys(self.rubrics or RUBRICS)]


class ReadableReplies(StoredReplies):
    """The cache, less the replies that could not be read, so that the next sitting asks for those again."""

    def get(self, key: str, request: Request) -> Reply | None:
        reply = super().get(key, request)
        return reply if reply and is_readable(reply.text, letters_asked(request)) else None


def is_answered(turn: ReplayedTurn) -> bool:
    return not turn.error and bool(turn.candidate.text.strip())


def docket(
    store: Store, runs: Sequence[tuple[Run, list[ReplayedTurn]]], settings: JudgeSettings, contract: Contract
) -> Iterator[Hearing]:
    """One conversation is loaded at a time."""
    rubrics = settings.chosen()
    turns: defaultdict[str, defaultdict[int, list[ReplayedTurn]]] = defaultdict(lambda: defaultdict(list))
    for number, (_, replayed) in enumerate(runs):
        for turn in replayed:
            turns[turn.conversation][number].append(turn)
    for key, by_run in turns.items():
        conversation = replace(load_conversation(store, key), id=key)
        scenarios: defaultdict[tuple[int, int], list[Entry]] = defaultdict(list)
        for number, own in by_run.items():
            for entry in entries_of(runs[number][0], own, conversation, contract):
                if is_answered(entry.turn):
                    scenarios[entry.turn.turn, entry.turn.repeat].append(entry)
        for entries in scenarios.values():
            for rubric in rubrics:
                yield from hearings(entries, rubric, settings.policy, settings.seed)


async def sit(client: Client, waiting: Iterable[Hearing], concurrency: int, keep: Callable[[Judged], None]) -> None:
    """Hand each hearing's judgements to `keep` as they come."""
    model = client.candidate.name

    async def hear(hearing: Hearing) -> None:
        try:
            reply = await client.ask(hearing.request())
        except TurnError as error:
            keep(list(failures(hearing, str(error), model)))
        else:
            keep(list(read_verdicts(hearing, reply.text, model, reply.cost)))

    async with client:
        await work_through(waiting, hear, concurrency)
