"""How far a fault reaches in a run, beside the recorded answers and other runs' answers to the same turns."""

from collections import Counter
from collections.abc import Iterable, Iterator

from replay.engine.results import Answer, ReplayedTurn, Run
from replay.findings import Finding
from replay.postmortem.survey import Observed, Scope, Survey, Version, moment
from replay.store import Store
from replay.store.labels import Place, verdicts
from replay.store.runs import load_turns, run_names
from replay.triage.replayed import Replayed


def survey_run(store: Store, name: str, scope: Scope) -> Survey:
    """A conversation is affected if any repeat of any of its turns is."""
    replayed, turns = Replayed(store, name), load_turns(store, name)
    result = _survey(store, replayed, turns, scope)
    if not replayed.run.inject and scope.rule in replayed.run.axes:  # the recording met no injection and no judge
        result.beside += _recorded(store, turns, scope)
    posed = {(turn.conversation, turn.turn) for turn in turns}
    for other in (other for other in run_names(store) if other != name):
        rival = Replayed(store, other)
        judged = scope.rule in rival.run.axes or scope.rule in rival.advised_rules
        if judged and rival.run.poses_same_turns_as(replayed.run):
            same = [turn for turn in load_turns(store, other) if (turn.conversation, turn.turn) in posed]
            result.beside += _survey(store, rival, same, scope).observed
    return result


def version_of(run: Run) -> Version:
    return Version(run.candidate, None if run.prompt is None else "edited", run.name)


def _survey(store: Store, replayed: Replayed, turns: list[ReplayedTurn], scope: Scope) -> Survey:
    run, labels = replayed.run, verdicts(store, replayed.run.name)
    time = moment(store.db.execute("SELECT created FROM runs WHERE name = ?", [run.name]).fetchone()[0])
    result = Survey([], [], 0, Counter())

    def alike(turn: ReplayedTurn) -> Iterator[Finding]:
        for finding in replayed.findings_of(turn):
            if finding.rule == scope.rule and result.admits(
                finding, scope, labels.get((replayed.place_of(turn), finding.id))
            ):
                yield finding

    found = _by_conversation((turn, turn.candidate, list(alike(turn))) for turn in turns)
    result.observed = [Observed(key, time, version_of(run), findings) for key, findings in found.items()]
    result.unjudged = [time] * len({turn.conversation for turn in turns} - found.keys())
    return result


def _recorded(store: Store, turns: list[ReplayedTurn], scope: Scope) -> Iterator[Observed]:
    labels = verdicts(store)

    def alike(turn: ReplayedTurn) -> list[Finding]:
        covered = filter(scope.covers, turn.recorded.findings)
        return [finding for finding in covered if labels.get((Place(turn.conversation), finding.id)) != "false-alarm"]

    for key, findings in _by_conversation((turn, turn.recorded, alike(turn)) for turn in turns).items():
        facts = store.db.execute("SELECT time, model, prompt_version FROM conversations WHERE key = ?", [key])
        time, model, prompt = facts.fetchone()
        yield Observed(key, moment(time), Version(model, prompt), findings)


def _by_conversation(answers: Iterable[tuple[ReplayedTurn, Answer, list[Finding]]]) -> dict[str, list[Finding]]:
    """Without those that have no like finding and an answer that could not be judged."""
    found: dict[str, list[Finding]] = {}
    undecided = set()
    for turn, answer, findings in answers:
        found.setdefault(turn.conversation, []).extend(findings)
        if answer.undecided:
            undecided.add(turn.conversation)
    return {key: findings for key, findings in found.items() if findings or key not in undecided}
