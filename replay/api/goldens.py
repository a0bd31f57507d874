"""Make goldens, and test the project's current model, prompt or agent against them."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from replay.api.checks import CheckOptions, Paths, read
from replay.api.runs import Model, RunSettings, agent_at
from replay.api.targets import resolve
from replay.checking import Checker, CheckReport
from replay.contract import load_contract
from replay.contract.sections import goldens
from replay.contract.sections.goldens import Current
from replay.errors import ReplayError
from replay.files import read_text
from replay.findings import Finding
from replay.goldens import DEFAULT_FOLDER, SUFFIX
from replay.goldens.folders import golden_conversations, golden_files, nearest_contract
from replay.goldens.gate import Source, replay_goldens
from replay.goldens.golden import Golden
from replay.goldens.layout import read_golden
from replay.goldens.making import golden_of, make_golden, save_golden
from replay.goldens.project import Project, setup_of
from replay.goldens.results import GateReport
from replay.goldens.review import proposals
from replay.importers import Unreadable, read_tools
from replay.scenarios.lint import lint_goldens
from replay.store import Store
from replay.triage.cases import Case

__all__ = ["Overrides", "add_golden", "add_goldens_from_logs", "golden_conversations", "proposals", "run_goldens"]


@dataclass(frozen=True, kw_only=True)
class Overrides:
    """What to use in place of the nearest `replay.toml` and of its `[goldens]`."""

    contract: Path | None = None
    model: str | None = None
    api_base: str | None = None
    agent: str | None = None
    prompt: Path | None = None
    repeats: int | None = None


def add_golden(
    store: Store,
    target: str,
    folder: Path = DEFAULT_FOLDER,
    *,
    run: str | None = None,
    options: CheckOptions | None = None,
    pseudonymise: bool = True,
) -> Path:
    """`target` is a conversation's key or a finding's id, in the recordings or a `run`. Returns the golden's file."""
    return add_case(*resolve(store, target, run), folder, options=options, pseudonymise=pseudonymise)


def add_case(
    case: Case,
    finding: Finding | None,
    folder: Path = DEFAULT_FOLDER,
    *,
    options: CheckOptions | None = None,
    pseudonymise: bool = True,
) -> Path:
    return save_golden(golden_of(case, _checker(options, folder), finding, pseudonymise=pseudonymise), folder)


def add_goldens_from_logs(
    paths: Paths, folder: Path = DEFAULT_FOLDER, *, options: CheckOptions | None = None, pseudonymise: bool = True
) -> Iterator[Path | Unreadable]:
    """A golden for each conversation, or the reason why a record gave none."""
    checker = _checker(options, folder)
    for record in read(paths, options):
        if isinstance(record, Unreadable):
            yield record
            continue
        try:
            golden = make_golden(record, checker, pseudonymise=pseudonymise)
        except ReplayError as error:
            yield Unreadable(record.source, str(error))
        else:
            yield save_golden(golden, folder)


def run_goldens(
    paths: Paths = (),
    overrides: Overrides | None = None,
    *,
    source: Source = "committed",
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> GateReport:
    """Only `source="record"` writes anything, and only it and `"live"` ask a model."""
    chosen = overrides or Overrides()
    places = list(paths)
    files = golden_files(places) if places or not DEFAULT_FOLDER.is_dir() else golden_files([DEFAULT_FOLDER])
    if not files:
        where = ", ".join(map(str, places or [DEFAULT_FOLDER]))
        return GateReport([], f"no *{SUFFIX} in {where}; `replay golden add` makes one")
    if faulty := _failed_lint(files, chosen.contract):
        return GateReport([], "the goldens themselves are at fault, so nothing was replayed", faulty)
    project = cache(lambda contract: _project(contract, chosen))

    def project_of(file: Path) -> Project:
        return project(chosen.contract or nearest_contract(file.parent))

    return GateReport(asyncio.run(replay_goldens(files, project_of, source, progress)))


def _failed_lint(files: list[Path], contract: Path | None) -> CheckReport | None:
    """Goldens under one contract are compared with each other. One that cannot be read is left to its replay."""
    projects: dict[Path | None, list[Golden]] = defaultdict(list)
    for file in files:
        with suppress(ReplayError):
            projects[contract or nearest_contract(file.parent)].append(read_golden(file))
    for own_contract, listed in projects.items():
        with suppress(ReplayError):
            if (report := lint_goldens(listed, Checker(load_contract(own_contract)))).verdict == "fail":
                return report
    return None


def _checker(options: CheckOptions | None, folder: Path) -> Checker:
    options = options or CheckOptions()
    return options.checker() if options.contract else Checker(load_contract(nearest_contract(folder)), options.select)


def _project(file: Path | None, overrides: Overrides) -> Project:
    contract = load_contract(file)
    current = _overridden(contract[goldens.SECTION], overrides)
    if not (current.model or current.agent):
        raise ReplayError("nothing to replay with; set `model` or `agent` under [goldens] in replay.toml")
    prompt = overrides.prompt or (contract.folder / current.prompt if current.prompt else None)
    settings = RunSettings(
        prompt=read_text(prompt) if prompt else None,
        repeats=overrides.repeats or current.repeats,
        tools=read_tools(contract.folder / current.tools) if current.tools else None,
    )
    model = Model(current.model, current.api_base, parameters=current.parameters) if current.model else None
    candidate = model or agent_at(current.agent or "")
    return Project(candidate, Checker(contract), settings, setup_of(current, settings, contract.folder))


def _overridden(current: Current, overrides: Overrides) -> Current:
    if overrides.agent:
        if overrides.model or overrides.api_base:
            raise ReplayError("an agent cannot go with a model or an endpoint")
        return replace(current, model=None, api_base=None, agent=overrides.agent, agent_files=())
    if overrides.model:
        # One provider's endpoint must not be sent another's key.
        same_provider = overrides.model.partition("/")[0] == (current.model or "").partition("/")[0]
        current = replace(
            current, agent=None, model=overrides.model, api_base=current.api_base if same_provider else None
        )
    return replace(current, api_base=overrides.api_base or current.api_base)
