"""The scorecard, for a terminal."""

from collections.abc import Iterator

from replay.compare.scorecard import RunScore, Scorecard
from replay.compare.statistics import Agreement, Rate
from replay.compare.views import AXES, Views
from replay.reports.run_text import costs_line, dollars, provoked_line
from replay.reports.tables import listed, table
from replay.reports.terminal import paint, verdict_line
from replay.text import count

_STRICTNESS = {
    "unsupported_facts": "unsupported facts, of those stated",
    "false_refusals": "false refusals, of answerable requests",
    "needless_hedging": "needless hedging, of those answered",
    "correct_facts_removed": "correct facts that the guard would remove",
    "missed_declines": "agreed, of requests that must be declined",
}
_Part = tuple[str, Views]  # a run, or its tuning or holdout turns


def scorecard_lines(card: Scorecard) -> Iterator[str]:
    parts = [
        (f"{run.name}{f' [{split}]' if split else ''}", views)
        for run in card.runs
        for split, views in {"": run.overall, **run.splits}.items()
    ]
    sections = {
        "Answers with a violation, of those with something to judge (95% Wilson interval)": _axes(parts),
        "Hard invariants: violations of observations; any one fails": _hard(parts),
        "Soft quality: answers with no error or warning": _soft(parts),
        "The price of strictness": _strictness(card),
        "Stability over repeats": _stability(parts),
        "Agreement with people's labels": _agreement(card),
        "Injection": (paint(f"{run.name}: {provoked_line(run.injection)}") for run in card.runs if run.injection),
        "Paired by turn (exact sign test)": _paired(card),
        "Suspect tests: every candidate fails them": listed(
            [f"{each.conversation} turn {each.turn}: {each.question}" for each in card.grid if each.suspect]
        ),
        "Usage": (line for run in card.runs for line in _usage(run)),
    }
    for title, section in sections.items():
        if lines := list(section):
            yield from [paint(title, bold=True), *(f"  {line}" for line in lines), ""]
    for run in card.runs:
        yield verdict_line(run.verdict, f"{run.name}: {_grounds(run)}")


def agreement_line(name: str, agreed: Agreement) -> str:
    kappa = "undefined" if agreed.kappa is None else f"{agreed.kappa:.2f}"
    return paint(
        f"{name}: agreement {agreed.agreement}, precision {agreed.precision}, recall {agreed.recall},"
        f' kappa {kappa}; always "fine" scores {agreed.always_fine.value or 0:.1%}'
    )


def _axes(parts: list[_Part]) -> Iterator[str]:
    rows = [
        [
            name,
            f"{views.answers:,}",
            f"{views.undecided:,}",
            *(_violations(views.axes[axis].violations) for axis in AXES),
        ]
        for name, views in parts
    ]
    return table(["run", "answers", "unjudged", "grounding", "tool obedience", "dialogue quality"], rows)


def _hard(parts: list[_Part]) -> Iterator[str]:
    rules = sorted({rule for _, views in parts for rule in views.hard})
    observed = [rule for rule in rules if any(rule in v.hard and v.hard[rule].violations.total for _, v in parts)]
    rows = [
        [rule, *(_violations(v.hard[rule].violations) if rule in v.hard else "not run" for _, v in parts)]
        for rule in observed
    ]
    yield from table(["rule", *(name for name, _ in parts)], rows)
    if unobserved := [rule for rule in rules if rule not in observed]:
        yield paint(f"no observations: {', '.join(unobserved)}", dim=True)


def _soft(parts: list[_Part]) -> Iterator[str]:
    cells = [
        {
            (soft.category, soft.axis, f"{soft.threshold * 100:g}%{'' if soft.gates else ' (advisory)'}"): (
                f"{soft.clean}{' BELOW' if soft.below else ''}"
            )
            for soft in views.soft
        }
        for _, views in parts
    ]
    rows = [[*key, *(column.get(key, "no observations") for column in cells)] for key in sorted(set().union(*cells))]
    return table(["category", "axis", "threshold", *(name for name, _ in parts)], rows)


def _strictness(card: Scorecard) -> Iterator[str]:
    measured = {run.name: run.strictness for run in card.runs if run.strictness}
    rows = [
        [title, *(_violations(getattr(each, measure)) for each in measured.values())]
        for measure, title in _STRICTNESS.items()
    ]
    return table(["measure", *measured], rows if measured else [])


def _stability(parts: list[_Part]) -> Iterator[str]:
    for name, views in parts:
        stability = views.stability
        if stability.repeats == 1:
            yield paint(f"{name}: not measured with one repeat; see `replay run --repeats`", dim=True)
            continue
        chances = ", ".join(f"pass^{k} {chance:.1%}" for k, chance in stability.pass_k.items())
        yield paint(f"{name}: {chances}; always pass {stability.always_pass}; {len(stability.flaky):,} flaky")
        yield from listed([f"flaky: {conversation} turn {turn}" for conversation, turn in stability.flaky], "  ")


def _agreement(card: Scorecard) -> Iterator[str]:
    tables = [("recordings", card.recording_agreement), *((run.name, run.agreement) for run in card.runs)]
    for name, rules in tables:
        yield from (agreement_line(f"{name}, {rule}", agreed) for rule, agreed in rules.items())
    if not any(rules for _, rules in tables):
        yield paint("no labels yet; `replay tui` records them", dim=True)


def _paired(card: Scorecard) -> Iterator[str]:
    rows = [
        [
            f"{test.candidate} against {test.baseline}{f' [{test.split}]' if test.split else ''}",
            test.axis,
            *(f"{number:,}" for number in (test.turns, test.worse, test.better)),
            f"{test.p_value:.3g}",
        ]
        for test in card.paired
    ]
    return table(["runs", "axis", "turns", "worse", "better", "p"], rows)


def _usage(run: RunScore) -> Iterator[str]:
    yield paint(f"{run.name} ({run.candidate}, {run.mode} mode): {costs_line(run.usage)}")
    if judge := run.judge:
        yield paint(
            f"  its judge's verdicts, {judge.model}: {count(judge.requests, 'request')}; cost {dollars(judge.cost)}"
        )


def _grounds(run: RunScore) -> str:
    views = run.overall
    low = {soft.category for part in (views, *run.splits.values()) for soft in part.soft if soft.gates and soft.below}
    others = {"unjudged": views.undecided, "missing": run.missing, "below the threshold": ", ".join(sorted(low))}
    notes = [f"{views.failed:,} of {count(views.answers, 'answer')} with a violation"]
    notes += [f"{value} {what}" for what, value in others.items() if value]
    return "; ".join(notes if any(axis.observations for axis in views.axes.values()) else [*notes, "no observations"])


def _violations(rate: Rate) -> str:
    return f"none in {rate.total:,} (at most {rate.high:.1%})" if rate.total and not rate.count else str(rate)
