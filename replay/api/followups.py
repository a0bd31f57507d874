"""What a reader does about a finding or a turn, with the names and places chosen for them.

The TUI waits for this module, so what only the slow work needs is imported when it starts.
"""

import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from replay.api.checks import CheckOptions
from replay.api.triage import Triage
from replay.errors import ReplayError
from replay.findings import Finding
from replay.store import Store
from replay.store.conversations import load_conversation
from replay.store.labels import Place
from replay.store.runs import load_run, run_names


@dataclass(frozen=True)
class Retry:
    """Who answers a turn anew, and under which system prompt."""

    model: str = ""
    api_base: str = ""
    agent: str = ""  # MODULE:FUNCTION or a URL, in place of a model
    prompt: str = ""


def suggest_retry(store: Store, place: Place) -> Retry:
    """The candidate of this run or of the latest, and the prompt that this answer was given under."""
    recording = load_conversation(store, place.conversation)
    names = [place.run] if place.run else run_names(store)
    if not names:
        return Retry(model=recording.model or "", prompt=recording.system_prompt)
    run = load_run(store, names[-1])
    prompt = run.prompt if place.run and run.prompt is not None else recording.system_prompt
    if run.is_agent:
        return Retry(agent=run.candidate, prompt=prompt)
    return Retry(run.candidate, run.api_base or "", prompt=prompt)


def retry_turn(store: Store, key: str, turn: int, retry: Retry, options: CheckOptions) -> tuple[str, str]:
    """The name of the new run, and how its answer compares with the recorded one."""
    from replay.api.runs import Model, RunSettings, agent_at, replay_turn

    if bool(retry.model) == bool(retry.agent):
        raise ReplayError("give either a model or an agent")
    candidate = Model(retry.model, retry.api_base or None) if retry.model else agent_at(retry.agent)
    edited = retry.prompt != load_conversation(store, key).system_prompt
    settings = RunSettings(prompt=retry.prompt if edited else None)
    report = replay_turn(store, key, turn, candidate, settings=settings, options=options)
    why = report.turns[0].candidate.undecided
    return report.run.name, f"{report.statuses[0]}{f' ({why})' if why else ''}"


def keep_as_golden(store: Store, place: Place, finding: Finding | None, options: CheckOptions) -> Path:
    from replay.api.goldens import add_case

    return add_case(Triage(store).case(place), finding, options=options)


def write_up(store: Store, place: Place, finding: Finding | None, suffix: str, options: CheckOptions) -> Path:
    """A postmortem in the working directory. An earlier one, which may have been edited, is left alone."""
    from replay.api.postmortems import postmortem_of, save_postmortem

    report = postmortem_of(store, Triage(store).case(place), finding, contract=options.loaded_contract())
    subject = finding.id if finding else place.conversation
    stem = "postmortem-" + re.sub(r"[^\w-]+", "-", subject)[:60]
    names = (Path(f"{stem}{f'-{number}' * (number > 1)}.{suffix}") for number in count(1))
    return save_postmortem(report, next(path for path in names if not path.exists()))
