"""The shard function: the same on one core, on many, and on a cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, Generic, TypeVar

from replay.checking.checker import Checker
from replay.contract import Contract
from replay.contract.sections.columns import SECTION as COLUMNS
from replay.conversation import Conversation, Tool
from replay.importers import LogReader, Unreadable
from replay.importers.piles import Pile
from replay.importers.records import Line
from replay.importers.shards import Piece, Shard, read_shard, shards_of
from replay.parallel import Pool

Result = TypeVar("Result")
Judge = Callable[[Checker, Conversation], Result]  # a function that a worker can import


class ShardWork(Generic[Result]):
    def __init__(
        self, judge: Judge[Result], contract: Contract, select: Sequence[str] | None, tools: list[Tool] | None
    ) -> None:
        self._judge, self._contract, self._select, self._tools = judge, contract, select, tools
        self._checker = Checker(contract, select)

    def __reduce__(self) -> tuple[Any, ...]:
        """Each worker loads the rules for itself."""
        return ShardWork, (self._judge, self._contract, self._select, self._tools)

    def __call__(self, shard: Shard) -> tuple[list[Result | Unreadable], list[Line]]:
        records, fragments = read_shard(shard, self._contract[COLUMNS])
        return [record if isinstance(record, Unreadable) else self._result(record) for record in records], fragments

    def _result(self, conversation: Conversation) -> Result:
        if conversation.tools is None:
            conversation.tools = self._tools
        return self._judge(self._checker, conversation)


def judge_pieces(
    pieces: Iterable[Piece], reader: LogReader, work: ShardWork[Result], jobs: int | None, cluster: str | None
) -> Iterator[Result | Unreadable]:
    """First the whole conversations, in order; then those that `reader` assembles from fragments."""
    returned: Pile[Line] = Pile()
    with Pool(work, jobs, cluster) as pool:
        for results, fragments in pool.map(shards_of(pieces)):
            for line in fragments:
                returned.append(line)
            for result in results:
                if isinstance(result, Unreadable):
                    reader.note_damage(result.source)
                yield result
        assembled = chain(chain.from_iterable(map(reader.read_record, returned)), reader.assemble())
        for results, _ in pool.map(shards_of(assembled)):
            yield from results
