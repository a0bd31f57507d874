"""Cut logs into shards, which any process can read and check apart from the rest.

The cuts depend on the input alone, so results do not depend on the number of processes.
"""

from collections.abc import Iterable, Iterator

from replay.contract.sections.columns import Columns
from replay.conversation import Conversation
from replay.importers.locations import LogFile
from replay.importers.reading import LogReader, Read
from replay.importers.records import Line

Piece = Line | Read
Shard = list[Piece]

SHARD_BYTES = 2**17
_LEAST_WEIGHT = 200  # what a record or message costs beside its text


def pieces_of(files: Iterable[LogFile], reader: LogReader) -> Iterator[Piece]:
    """Once a JSONL file has shown a whole conversation, its lines are left unread. `reader` keeps the fragments."""
    for file in files:
        stand_alone = False
        for part in reader.parts_of(file):
            if stand_alone and isinstance(part, Line):
                yield part
                continue
            for read in reader.read_record(part):
                stand_alone = stand_alone or isinstance(read, Conversation)
                yield read


def shards_of(pieces: Iterable[Piece]) -> Iterator[Shard]:
    shard: Shard = []
    size = 0
    for piece in pieces:
        shard.append(piece)
        size += _weight(piece)
        if size >= SHARD_BYTES:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def read_shard(shard: Shard, columns: Columns) -> tuple[list[Read], list[Line]]:
    """What it holds, and the lines that turn out to be fragments, which only a reader of the whole log can place."""
    reader = LogReader(columns)
    records: list[Read] = []
    fragments: list[Line] = []
    for piece in shard:
        if not isinstance(piece, Line):
            records.append(piece)
            continue
        read = list(reader.read_record(piece))
        if reader.fragments:
            reader.fragments.clear()
            fragments.append(piece)
        else:
            records += read
    return records, fragments


def _weight(piece: Piece) -> int:
    if isinstance(piece, Conversation):
        return _LEAST_WEIGHT + sum(_LEAST_WEIGHT + len(message.text) for message in piece.messages)
    return _LEAST_WEIGHT + len(piece.raw)
