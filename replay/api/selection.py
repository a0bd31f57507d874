"""Which conversations a run replays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from replay.api.checks import CheckOptions, Paths
from replay.api.storing import ingest, ingest_new
from replay.checking.report import Problem
from replay.conversation import Conversation, short_hash
from replay.engine.results import tags_of
from replay.importers import read_tools
from replay.store import Store
from replay.store.conversations import is_stored, list_conversations, load_conversation


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A conversation must meet each one that is given."""

    conversations: Sequence[str] = ()
    tags: Sequence[str] = ()  # any of them
    matching: str = ""  # words, as in `replay list`
    failing: bool = False  # the recording has an error finding
    sample: int | None = None  # this many of the rest, drawn by `seed`
    seed: int = 0


@dataclass(frozen=True)
class Selection:
    store: Store
    keys: list[str]
    unreadable: Sequence[Problem] = ()
    tools: str | Path | None = None  # schemas for the conversations that record none

    def __iter__(self) -> Iterator[Conversation]:
        """Each has its key in the store as its id."""
        return self._loaded(self.keys)

    def remaining(self) -> Iterator[Conversation]:
        """Less those that have been pruned by the time they are reached."""
        return self._loaded(key for key in self.keys if is_stored(self.store, key))

    def _loaded(self, keys: Iterable[str]) -> Iterator[Conversation]:
        tools = read_tools(Path(self.tools)) if self.tools else None
        for key in keys:
            conversation = load_conversation(self.store, key)
            yield replace(conversation, id=key, tools=tools if conversation.tools is None else conversation.tools)


def select(
    store: Store, paths: Paths = (), filters: Filters | None = None, options: CheckOptions | None = None
) -> Selection:
    """From the logs at `paths`, which are ingested first, or else from every stored conversation."""
    filters = filters or Filters()
    if paths := list(paths):
        ingested = (ingest if filters.failing else ingest_new)(store, paths, options)
        keys = list(dict.fromkeys(ingested.keys))
        unreadable = [problem for problem in ingested.report.problems if problem.conversation is None]
    else:
        keys, unreadable = [listed.key for listed in reversed(list_conversations(store))], []
    if filters.conversations:
        named = {key for key in filters.conversations if load_conversation(store, key)}  # a misspelt id is an error
        keys = [key for key in keys if key in named]
    if filters.matching or filters.failing:
        found = {listed.key for listed in list_conversations(store, matching=filters.matching, failing=filters.failing)}
        keys = [key for key in keys if key in found]
    if wanted := {tag.casefold() for tag in filters.tags}:
        keys = [key for key in keys if wanted.intersection(tags_of(load_conversation(store, key)))]
    if filters.sample is not None:
        drawn = set(sorted(keys, key=lambda key: short_hash(filters.seed, key))[: filters.sample])
        keys = [key for key in keys if key in drawn]
    return Selection(store, keys, unreadable, options.tools if options else None)
