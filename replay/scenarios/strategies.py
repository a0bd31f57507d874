"""Hypothesis strategies for conversations whose faults are known.

    @given(pairs(faults=["false-claim"]))
    def test_my_checker(pair):
        assert my_checker(pair.faulty.conversation) == [pair.label.message]
        assert my_checker(pair.clean.conversation) == []

With no `world` they use the furniture shop. `replay.api.scenarios.load_world` makes one of your own.
"""

from collections.abc import Iterable, Sequence

from hypothesis import strategies as st
from msgspec.structs import replace

from replay.conversation import Conversation, Tool
from replay.scenarios import DEFAULT_TURNS, wording
from replay.scenarios.arguments import arguments
from replay.scenarios.cases import Case, Pair
from replay.scenarios.casting import Casting, differ, named_faults
from replay.scenarios.performing import perform
from replay.scenarios.records import Product
from replay.scenarios.scripts import FAULTS, Move, Script, State, Step, route, state_after, steps_from
from replay.scenarios.tasks import Task
from replay.scenarios.world import World, shop

__all__ = ["cases", "conversations", "pairs", "scripts", "tasks", "worlds"]

_VOICES = st.integers(0, 999)


def tasks(tool: Tool, world: World | None = None) -> st.SearchStrategy[Task]:
    """Calls that fit the tool's schema, and use the world's SKUs."""
    skus = [product.sku for product in (world or shop()).products]
    return arguments(tool, skus).map(lambda drawn: Task(tool, drawn))


def worlds(base: World | None = None) -> st.SearchStrategy[World]:
    """`base`, with a task drawn for each of its tools that changes something."""
    world = base or shop()
    drawn = st.tuples(*(tasks(tool, world) for tool in world.changing_tools()))
    return drawn.map(lambda new: replace(world, tasks=[*world.tasks, *new]))


def scripts(
    world: World | None = None,
    *,
    faults: Iterable[str] | None = None,
    languages: Sequence[str] | None = None,
    max_turns: int = DEFAULT_TURNS,
) -> st.SearchStrategy[Script]:
    """A fault is a rule or RULE/KIND. `max_turns` bounds the history before the turns that the fault needs."""
    wanted, spoken = named_faults(faults), st.sampled_from(languages or wording.languages())
    castings = st.just(Casting(world)) if world else worlds().map(Casting)
    return castings.flatmap(
        lambda casting: st.tuples(st.sampled_from(casting.faults(wanted)), spoken).flatmap(
            lambda chosen: scripts_of(casting, *chosen, max_turns)
        )
    )


def pairs(
    world: World | None = None,
    *,
    faults: Iterable[str] | None = None,
    languages: Sequence[str] | None = None,
    max_turns: int = DEFAULT_TURNS,
) -> st.SearchStrategy[Pair]:
    """A faulty case with its clean twin."""
    return scripts(world, faults=faults, languages=languages, max_turns=max_turns).map(perform)


def cases(among: st.SearchStrategy[Pair] | None = None) -> st.SearchStrategy[Case]:
    """Either side of a pair, with its labels."""
    return (pairs() if among is None else among).flatmap(lambda pair: st.sampled_from([pair.clean, pair.faulty]))


def conversations(among: st.SearchStrategy[Pair] | None = None) -> st.SearchStrategy[Conversation]:
    """Either side of a pair as a log holds it, with no labels."""
    return cases(among).map(lambda case: case.conversation)


@st.composite
def scripts_of(draw: st.DrawFn, casting: Casting, fault: str, language: str, max_turns: int) -> Script:
    cast, spare = _draw_tasks(draw, casting, fault)
    products = _draw_products(draw, casting, fault)
    ending = draw(st.sampled_from(list(FAULTS[fault])))
    goals = FAULTS[fault][ending]
    asides: list[Step] = ["chat", "ask"] if products else ["chat"]
    history: list[Move] = []
    for _ in range(draw(st.integers(0, max_turns))):
        possible = _possible_moves(history, len(cast), goals) + [Move(step) for step in asides[not history :]]
        if possible:
            history.append(replace(draw(st.sampled_from(possible)), voice=draw(_VOICES)))
    rest = [*(route(state_after(history, 0), goals) or ()), ending]
    moves = (*history, *(Move(step, 0, draw(_VOICES)) for step in rest))
    return Script(
        world=casting.world, language=language, fault=fault, moves=moves, tasks=cast, spare=spare, products=products
    )


def _possible_moves(history: list[Move], tasks: int, goals: Sequence[State]) -> list[Move]:
    """The first task must stay within reach of its goals. Its moves are listed twice, to be the likelier."""
    moves = [Move(step, task) for task in range(tasks) for step in steps_from(state_after(history, task))]
    own = [move for move in moves if not move.task and route(state_after([*history, move], 0), goals) is not None]
    return [*own, *own, *(move for move in moves if move.task)]


def _draw_tasks(draw: st.DrawFn, casting: Casting, fault: str) -> tuple[tuple[Task, ...], Task | None]:
    if not (leads := casting.tasks_for(fault) or casting.allowed):
        return (), None
    lead = draw(st.sampled_from(leads))
    siblings, strangers = casting.siblings(lead), casting.strangers(lead)
    spares = {"false-claim/wrong-target": siblings, "false-claim/partial": siblings + strangers}.get(fault)
    spare = draw(st.sampled_from(spares)) if spares else None
    others = [task for task in siblings + strangers if not spare or task.tool is not spare.tool]
    return (lead, draw(st.sampled_from(others))) if others else (lead,), spare


def _draw_products(draw: st.DrawFn, casting: Casting, fault: str) -> tuple[Product, ...]:
    if not casting.products:
        return ()
    lead = draw(st.sampled_from(casting.products_for(fault) or casting.products))
    others = [product for product in casting.products if differ(lead, product)]
    return (lead, draw(st.sampled_from(others))) if others else (lead,)
