"""Score stored runs side by side."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from replay.api.checks import CheckOptions
from replay.api.runs import load_report, recheck
from replay.compare.agreement import Review, agreements
from replay.compare.runs import RunReport
from replay.compare.scorecard import JudgeBill, Scorecard, score
from replay.compare.strictness import strictness
from replay.contract.sections import quality
from replay.errors import ReplayError
from replay.store import Store
from replay.store.conversations import load_conversation
from replay.store.findings import findings_of
from replay.store.judgements import judge_cost, load_judgements
from replay.store.labels import Label, Place, load_labels
from replay.store.runs import run_names


def scorecard(
    store: Store,
    names: Sequence[str] = (),
    options: CheckOptions | None = None,
    *,
    threshold: float | None = None,
    save_recheck: bool = False,
) -> Scorecard:
    """Of the named runs, or of all. Options that name a contract, tools or rules have the answers judged anew."""
    options = options or CheckOptions()
    anew = save_recheck or any((options.contract, options.tools, options.select))
    chosen = list(dict.fromkeys(names)) or run_names(store)
    if not chosen:
        raise ReplayError(f"no runs in {store.path}; `replay run` makes one")
    reports = [
        recheck(store, name, options, save=save_recheck) if anew else load_report(store, name) for name in chosen
    ]
    checker = options.checker()
    terms = checker.contract[quality.SECTION]
    card = score(reports, terms if threshold is None else replace(terms, threshold=threshold))
    for run, report in zip(card.runs, reports, strict=True):
        run.agreement = agreements(_run_reviews(store, report))
        rejected = {label.finding for label in load_labels(store, run.name) if label.verdict == "false-alarm"}
        run.strictness = strictness(report.turns, partial(load_conversation, store), checker.contract, rejected)
        if bill := judge_cost(store, run.name):
            run.judge = JudgeBill(bill.model, bill.requests, bill.cost)
    card.recording_agreement = agreements(_recording_reviews(store, [rule.name for rule in checker.rules]))
    return card


def _run_reviews(store: Store, report: RunReport) -> Iterator[Review]:
    name = report.run.name
    labels = _by_place(load_labels(store, name))
    judged: dict[Place, dict[str, bool]] = defaultdict(dict)
    for one in load_judgements(store, name):
        if one.verdict in ("fine", "fault"):
            judged[Place(one.conversation, name, one.turn, one.repeat)][one.rule] = one.verdict == "fault"
    for turn in report.turns:
        if own := labels.get(place := Place(turn.conversation, name, turn.turn, turn.repeat)):
            found = {rule: counted.findings > 0 for rule, counted in turn.candidate.rules.items()}
            yield Review(found | judged[place], _truth(own))


def _recording_reviews(store: Store, rules: list[str]) -> Iterator[Review]:
    for place, labels in _by_place(load_labels(store)).items():
        findings = findings_of(store, place.conversation)
        for turn in load_conversation(store, place.conversation).turns():
            if own := [label for label in labels if turn.start <= label.message < turn.end]:
                raised = {finding.rule: True for finding in findings if turn.start <= finding.message < turn.end}
                yield Review(dict.fromkeys(rules, False) | raised, _truth(own))


def _by_place(labels: Iterable[Label]) -> dict[Place, list[Label]]:
    grouped = defaultdict(list)
    for label in labels:
        if label.verdict:
            grouped[label.place].append(label)
    return grouped


def _truth(labels: list[Label]) -> dict[str, bool]:
    confirmed = {label.rule for label in labels if label.verdict == "confirmed"}
    return {label.rule: label.rule in confirmed for label in labels}
