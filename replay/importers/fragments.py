"""Keep the fragments of growing logs, to assemble again the conversations that have got more."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from replay.conversation import Conversation
from replay.importers import gaps
from replay.importers.reading import Assemble, Read
from replay.importers.records import Unreadable, file_of
from replay.importers.values import MISSHAPEN, misshape


class Fragments:
    """They are kept pickled, since assembly changes them."""

    def __init__(self) -> None:
        self._formats: dict[str, Assemble] = {}
        self._kept: defaultdict[str, dict[str, list[tuple[str, bytes]]]] = defaultdict(dict)  # by format and name
        self._touched: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._files: set[str] = set()
        self.damaged: set[str] = set()  # files with a record that could not be read

    def add(self, file: str, assemble: Assemble, fragments: Iterable[Any]) -> None:
        kind = f"{assemble.__module__}.{assemble.__qualname__}"
        self._formats[kind] = assemble
        self._files.add(file)
        for fragment in fragments:
            name = _conversation_of(fragment)
            self._kept[kind].setdefault(name, []).append((file, pickle.dumps(fragment)))
            self._touched[kind][name] = None

    def forget(self, file: str) -> None:
        self.damaged.discard(file)
        for by_name in self._kept.values() if file in self._files else ():
            for kept in by_name.values():
                kept[:] = [pair for pair in kept if pair[0] != file]

    def assemble(self) -> Iterator[Read]:
        """A fragment that names no conversation may belong to any, so a format with one is assembled whole."""
        while self._touched:
            kind, touched = self._touched.popitem()
            by_name = self._kept[kind]
            names = by_name if "" in by_name else touched
            fragments = [pickle.loads(kept) for name in names for _, kept in by_name[name]]
            for record in assembled_so_far(self._formats[kind], fragments):
                if isinstance(record, Conversation) and file_of(record.source) in self.damaged:
                    gaps.add_gap(record, gaps.DAMAGED)
                yield record


def assembled_so_far(assemble: Assemble, fragments: list[Any]) -> Iterator[Read]:
    """More may come, so it is no fault if they make no conversation yet."""
    try:
        for read in assemble(fragments) if fragments else ():
            if isinstance(read, Conversation):
                read.assembled_from = read.assembled_from or (read.id,)
            yield read
    except MISSHAPEN as error:
        yield Unreadable(getattr(fragments[0], "source", ""), f"its records do not fit together: {misshape(error)}")


def _conversation_of(fragment: Any) -> str:
    name = getattr(fragment, "session", None) or getattr(fragment, "conversation", None)
    return name if isinstance(name, str) else ""
