"""Judge replayed turns in other processes. The rules take as long as litellm does, and would hold up its requests."""

import asyncio
import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from replay.checking import Checker
from replay.contract import Contract
from replay.conversation import Conversation, Tool
from replay.engine.judging import Referee
from replay.engine.results import ReplayedTurn
from replay.parallel import usable_cores
from replay.parallel.crew import kept_crew

if TYPE_CHECKING:
    from replay.parallel.processes import Processes

Chain = list[ReplayedTurn]

TURNS_WORTH_A_PROCESS = 150


class Panel:
    def __init__(self, workers: "Processes", checker: Checker, tools: list[Tool] | None) -> None:
        self._workers = workers
        self._work = pickle.dumps(_Judge(checker.contract, [rule.name for rule in checker.rules], tools))

    async def judge(self, conversation: Conversation, chains: list[Chain]) -> list[Chain]:
        submitted = self._workers.submit(self._work, pickle.dumps((conversation, chains)))
        judged: list[Chain] = pickle.loads(await asyncio.wrap_future(submitted))
        return judged


@contextmanager
def panel_for(turns: int, jobs: int | None, checker: Checker, tools: list[Tool] | None) -> Iterator[Panel | None]:
    """None where processes would not pay."""
    processes = min(jobs or usable_cores(), turns // TURNS_WORTH_A_PROCESS)
    if processes < 2:
        yield None
        return
    with kept_crew() as crew:
        yield Panel(crew.of(processes), checker, tools)


class _Judge:
    def __init__(self, contract: Contract, rules: Sequence[str], tools: list[Tool] | None) -> None:
        self._checker, self._rules, self._tools = Checker(contract, rules), rules, tools

    def __reduce__(self) -> tuple[Any, ...]:
        return _Judge, (self._checker.contract, self._rules, self._tools)

    def __call__(self, case: tuple[Conversation, list[Chain]]) -> list[Chain]:
        conversation, chains = case
        referee = Referee(conversation, self._checker, self._tools)
        for chain in chains:
            referee.judge(chain)
        return chains
