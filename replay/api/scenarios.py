"""Generate cases with known faults, and lint test data. Hypothesis is loaded only by the functions that draw."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from replay.api.checks import CheckOptions, Paths, read
from replay.checking import CheckReport
from replay.conversation import Conversation
from replay.errors import ReplayError
from replay.goldens.folders import nearest_contract
from replay.importers import Unreadable, read_tools
from replay.privacy import Pseudonymiser
from replay.scenarios import DEFAULT_TURNS, wording
from replay.scenarios.cases import Case, write_cases
from replay.scenarios.casting import Casting, named_faults
from replay.scenarios.catalogues import read_catalogue
from replay.scenarios.learning import learn_world, some_of_each_tool
from replay.scenarios.lint import Scenario, lint_scenarios
from replay.scenarios.lint.reading import read_test_data
from replay.scenarios.planting import planted_scripts
from replay.scenarios.scoring import ScoreReport, score, spread
from replay.scenarios.world import World, products_of, shop

if TYPE_CHECKING:
    from replay.engine.candidate import Candidate
    from replay.scenarios.search import SearchReport
    from replay.store import Store

__all__ = ["Generated", "Recipe", "generate", "lint", "load_world", "score_contract", "search", "write_cases"]

_LOGS_TO_LEARN_FROM = 10  # for each tool
_LOGS_TO_PLANT_IN = 50


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What to draw on. With no tools and no logs, it is the furniture shop."""

    options: CheckOptions = field(default_factory=CheckOptions)  # the contract, and the tools
    catalogue: str | Path | None = None
    logs: Sequence[str | Path] = ()
    pseudonymise: bool = True  # the logs
    seed: int = 0
    faults: Sequence[str] = ()  # each a rule or RULE/KIND; default: all that the world can carry
    languages: Sequence[str] = ()  # default: those of the logs, or all
    turns: int = DEFAULT_TURNS


@dataclass(frozen=True)
class Generated:
    cases: list[Case]
    notes: list[str]  # what was left out, and why


def lint(paths: Paths, options: CheckOptions | None = None, catalogues: Iterable[str | Path] = ()) -> CheckReport:
    """The default contract is the one nearest to the first path, as for `replay test`."""
    places, options = list(map(Path, paths)), options or CheckOptions()
    if options.contract is None and places:
        options = dataclasses.replace(options, contract=nearest_contract(places[0]))
    checker = options.checker()
    records = list(read_test_data(places, map(Path, catalogues), checker.contract, lambda files: read(files, options)))
    report = lint_scenarios([record for record in records if isinstance(record, Scenario)], checker)
    for record in records:
        if isinstance(record, Unreadable):
            report.add(record)
    return report


def load_world(recipe: Recipe | None = None) -> World:
    """A world for the strategies. Call it outside a `@given` test, as it draws too."""
    recipe = recipe or Recipe()
    return _world(recipe, _read_logs(recipe)[0])


def generate(recipe: Recipe | None = None, count: int = 100, *, shrink: bool = True) -> Generated:
    """`count` cases, half of them the clean twins of the rest."""
    from replay.scenarios.generating import generate_cases

    recipe = recipe or Recipe()
    logs, unreadable = _read_logs(recipe)
    world = _world(recipe, logs)
    faults, languages = Casting(world).faults(recipe.faults), _languages(recipe, world)
    cases = generate_cases(
        world, seed=recipe.seed, count=count, faults=faults, languages=languages, turns=recipe.turns, shrink=shrink
    )
    used = {task.tool.name for task in world.tasks}
    notes = [f"{record.source}: unreadable: {record.reason}" for record in unreadable]
    notes += [f"no arguments were found that fit {one.name}" for one in world.changing_tools() if one.name not in used]
    if missing := [one for one in named_faults(recipe.faults) if one not in faults and "forbidden" not in one]:
        notes.append(f"these tools and products cannot carry {', '.join(missing)}")
    return Generated(cases, notes)


def score_contract(recipe: Recipe, most: int = 1000) -> ScoreReport:
    """Plant at most `most` faults in the recipe's logs, and check each under its contract."""
    checker = recipe.options.checker()
    logs, unreadable = _read_logs(recipe, _LOGS_TO_PLANT_IN)
    faults, languages = named_faults(recipe.faults), recipe.languages or wording.languages()
    planted = planted_scripts(logs, learn_world(logs, checker.contract), recipe.seed)
    wanted = (one for one in planted if one[2].fault in faults and one[2].language in languages)
    return score(spread(wanted, most, recipe.seed), checker, len(logs), len(unreadable))


def search(
    candidate: "Candidate", recipe: Recipe | None = None, requests: int = 100, store: "Store | None" = None
) -> "SearchReport":
    """Ask the candidate at most `requests` times. A store serves as the cache of replies."""
    from replay.scenarios.search import TEMPTATIONS, Search, tempting_scripts
    from replay.store.replies import StoredReplies

    recipe = recipe or Recipe()
    world = load_world(recipe)
    faults = Casting(world).faults(recipe.faults or TEMPTATIONS)
    scripts = tempting_scripts(world, faults, _languages(recipe, world), recipe.turns)
    cache = StoredReplies(store, of_stored=False) if store else None
    return Search(candidate, recipe.options.checker(), cache, requests).run(scripts, recipe.seed)


def _read_logs(recipe: Recipe, most: int = _LOGS_TO_LEARN_FROM) -> tuple[list[Conversation], list[Unreadable]]:
    unreadable: list[Unreadable] = []

    def conversations() -> Iterable[Conversation]:
        for record in read(recipe.logs, recipe.options) if recipe.logs else ():
            if isinstance(record, Unreadable):
                unreadable.append(record)
            else:
                yield record

    logs = some_of_each_tool(conversations(), most, recipe.seed)
    if recipe.logs and not logs:
        raise ReplayError(
            f"{unreadable[0].source}: {unreadable[0].reason}" if unreadable else "no conversation was read"
        )
    if recipe.pseudonymise and logs:
        logs = list(map(Pseudonymiser(logs).conversation, logs))
    return logs, unreadable


def _world(recipe: Recipe, logs: list[Conversation]) -> World:
    from replay.scenarios.generating import with_tasks

    contract = recipe.options.loaded_contract()
    world = learn_world(logs, contract) if logs else replace(shop(), contract=contract)
    if recipe.options.tools and not logs:
        world = replace(world, tools=read_tools(Path(recipe.options.tools)))
    if recipe.catalogue:
        products = products_of(read_catalogue(Path(recipe.catalogue)))
        if not products:
            raise ReplayError(f"{recipe.catalogue}: no usable record has both an id (`sku` or `id`) and a `price`")
        world = replace(world, products=products).with_lookup()
    return with_tasks(world, recipe.seed)


def _languages(recipe: Recipe, world: World) -> list[str]:
    for language in recipe.languages:
        wording.stock(language)  # an unknown one is an error
    return list(dict.fromkeys(recipe.languages)) or sorted(world.refusals) or wording.languages()
