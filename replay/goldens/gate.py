"""Replay goldens, from their committed responses or live."""

import shlex
from collections.abc import Callable
from dataclasses import replace as with_fields
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from replay.conversation import Conversation, Message
from replay.engine.cache import CachePolicy
from replay.engine.replayer import Replayer
from replay.engine.results import ReplayedTurn
from replay.engine.workers import work_through
from replay.errors import ReplayError
from replay.goldens.golden import Golden
from replay.goldens.judging import judge_turn
from replay.goldens.layout import read_golden
from replay.goldens.project import Project
from replay.goldens.responses import Responses
from replay.goldens.results import GoldenResult, TurnResult

# committed: only the responses on file. record: ask for those that are missing, and save them. live: ask anew.
Source = Literal["committed", "record", "live"]

_POLICIES: dict[Source, CachePolicy] = {"committed": "offline", "record": "reuse", "live": "fresh"}
_AT_ONCE = 8  # goldens


async def replay_goldens(
    files: list[Path], project_of: Callable[[Path], Project], source: Source, progress: Callable[[int, int], None]
) -> list[GoldenResult]:
    results: dict[Path, GoldenResult] = {}

    async def replay(file: Path) -> None:
        results[file] = await _replay(file, project_of, source)
        progress(len(results), len(files))

    await work_through(files, replay, _AT_ONCE)
    return [results[file] for file in files]


async def _replay(file: Path, project_of: Callable[[Path], Project], source: Source) -> GoldenResult:
    turns: list[TurnResult] = []
    responses, finished = None, False
    try:
        golden, project = read_golden(file), project_of(file)
        responses = None if project.setup is None or source == "live" else Responses(file, project.setup)
        policy = _POLICIES[source] if responses else "fresh"
        record = shlex.join(["replay", "test", str(file.parent), "--record"])
        advice = f"{responses.why_missing()}; run `{record}`" if responses else None
        for number in golden.expected:
            replayed: list[ReplayedTurn] = []
            settings = with_fields(project.settings, cache=policy, turns=frozenset([number]))
            replayer = Replayer(project.candidate, project.checker, settings, responses)
            await replayer.replay([_recording(golden, number)], replayed.append)
            replayed.sort(key=lambda turn: turn.repeat)
            turns += [judge_turn(golden, turn, project, advice) for turn in replayed]
        finished = True
    except ReplayError as error:
        return GoldenResult(str(file), turns, str(error))
    finally:  # an interrupt must lose no paid response
        if responses and source == "record":
            responses.save(prune=finished and not any(turn.undecided for turn in turns))
    return GoldenResult(str(file), turns)


def _recording(golden: Golden, number: int) -> Conversation:
    """The results that `expect` supplies stand first in their turn, where playback finds them before any other."""
    messages, start = golden.conversation.messages, golden.conversation.turns()[number].start
    supplied = []
    for position, item in enumerate(golden.expected[number]):
        if item.result is not None:
            call = replace(item.call, id=f"expected-{position}")
            supplied += [Message("assistant", calls=(call,)), Message("tool", item.result, call_id=call.id)]
    return replace(golden.conversation, messages=[*messages[:start], *supplied, *messages[start:]])
