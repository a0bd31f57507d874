"""Draw a world and a set of cases from a seed."""

import re
from collections.abc import Sequence
from itertools import cycle, islice

from hypothesis.errors import HypothesisException
from msgspec.structs import replace

from replay.contract.sections import playback
from replay.conversation import Tool
from replay.engine.playback import stub_text
from replay.scenarios import strategies
from replay.scenarios.cases import Case, Pair
from replay.scenarios.casting import Casting
from replay.scenarios.performing import perform
from replay.scenarios.scripts import Script, shrunk, situation
from replay.scenarios.seeding import sample
from replay.scenarios.tasks import Task, fits
from replay.scenarios.world import World

_TASKS_A_TOOL = 8


def with_tasks(world: World, seed: int) -> World:
    """Draw tasks for the tools that have none. A tool whose schema nothing fits stays without."""
    known = {task.tool.name for task in world.tasks}
    drawn = [task for tool in world.changing_tools() if tool.name not in known for task in _tasks(tool, world, seed)]
    return replace(world, tasks=[*world.tasks, *drawn])


def generate_cases(
    world: World, *, seed: int, count: int, faults: Sequence[str], languages: Sequence[str], turns: int, shrink: bool
) -> list[Case]:
    """The faults take turns, and so do the languages. With an odd `count`, the last case is clean and has no twin."""
    casting = Casting(world)
    slots = [
        (fault, languages[(place + offset) % len(languages)])
        for offset in range(len(languages))
        for place, fault in enumerate(faults)
    ]
    wanted = list(islice(cycle(slots), (count + 1) // 2))
    drawn = {
        slot: iter(sample(strategies.scripts_of(casting, *slot, turns), wanted.count(slot), (seed, *slot)))
        for slot in dict.fromkeys(wanted)
    }
    pairs = [_pair(next(drawn[slot]), shrink).named(f"s{seed}-{number:04}") for number, slot in enumerate(wanted, 1)]
    cases = [case for pair in pairs for case in (pair.faulty, pair.clean)]
    return cases if count % 2 == 0 else [*cases[:-2], cases[-1].named(cases[-2].conversation.id)]


def _pair(script: Script, shrink: bool) -> Pair:
    kept = situation(script)
    return perform(shrunk(script, lambda shorter: situation(shorter) == kept) if shrink else script)


def _tasks(tool: Tool, world: World, seed: int) -> list[Task]:
    try:
        drawn = sample(strategies.tasks(tool, world), _TASKS_A_TOOL, (seed, tool.name))
    except (HypothesisException, ValueError, TypeError, KeyError, AttributeError, RecursionError, re.error):
        return []  # a malformed schema raises whatever Python does
    stub = world.contract[playback.SECTION].get(tool.name, playback.PlaybackTerms()).stub
    fitting = [task for task in drawn if fits(task.arguments, tool)]
    return (
        fitting if stub is None else [Task(tool, task.arguments, stub_text(stub, task.arguments)) for task in fitting]
    )
