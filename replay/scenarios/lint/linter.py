"""Run every lint over a set of scenarios, and report as a check does."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy

from replay.checking import Checked, Checker, CheckReport
from replay.contract.sections import severity
from replay.goldens.golden import Golden
from replay.ledger import Ledger
from replay.rules import Fault, Observation, Rule
from replay.scenarios.lint import conflicts, demands, expectations, structure
from replay.scenarios.lint.scenario import Scenario
from replay.scenarios.lint.self_contradictions import self_contradictions

_OF_ONE_SCENARIO: dict[str, Callable[[Ledger], Iterable[Observation]]] = {
    "unanswerable": demands.unanswerable,
    "missing-facts": demands.missing_facts,
    "orphan-result": structure.orphan_results,
    "invalid-arguments": structure.invalid_arguments,
}
_RULES = sorted([*_OF_ONE_SCENARIO, conflicts.RULE, "duplicate-id", "split-leak"])


def lint_goldens(goldens: Iterable[Golden], checker: Checker) -> CheckReport:
    return lint_scenarios([Scenario(Ledger(one.conversation, checker.contract), one) for one in goldens], checker)


def lint_scenarios(scenarios: Sequence[Scenario], checker: Checker) -> CheckReport:
    """`checker` gives the contract, and the hard rules that a reference answer must keep."""
    cases = [scenario for scenario in scenarios if not scenario.is_catalogue]
    conflicts.note_conflicts(scenarios)
    structure.note_duplicate_ids(cases)
    structure.note_split_leaks(cases)
    report = CheckReport()
    for scenario in scenarios:
        scenario.note(conflicts.RULE, self_contradictions(scenario))
        if not scenario.is_catalogue:
            _note_own_faults(scenario, checker)
        report.add(_checked(scenario, checker))
    return report


def _note_own_faults(scenario: Scenario, checker: Checker) -> None:
    ledger = scenario.ledger
    for name, check in _OF_ONE_SCENARIO.items():
        scenario.note(name, check(ledger))
    if scenario.golden:
        scenario.note("unanswerable", expectations.unknowable_arguments(ledger, scenario.golden))
    for rule in checker.rules:
        if scenario.golden:
            scenario.note(rule.name, expectations.bad_expectations(ledger, scenario.golden, rule))
        if rule.name == "journal-mismatch":
            scenario.note(rule.name, rule.check(ledger))
        elif checker.contract[severity.SECTION].get(rule.name, rule.severity) == "error" and rule.name not in _RULES:
            scenario.note(rule.name, _of_reference_answers(scenario, rule))


def _of_reference_answers(scenario: Scenario, rule: Rule) -> Iterator[Observation]:
    """A replay forgives a candidate the faults that the recording has too, so those must be meant."""
    golden = scenario.golden
    if scenario.labelled or (golden and rule.name in golden.note):
        return
    turns = [turn for turn in scenario.ledger.conversation.turns() if not golden or turn.number in golden.expected]
    replayed = {index for turn in turns for index in range(turn.start, turn.end)}
    for seen in rule.check(scenario.ledger):
        if seen.message in replayed and (not isinstance(seen, Fault) or seen.certain):
            yield seen


def _checked(scenario: Scenario, checker: Checker) -> Checked:
    def noted(name: str) -> Rule:
        return Rule(name, "grounding", "error", lambda _: scenario.noted.get(name, ()))

    reporter = copy(checker)
    reporter.rules = [noted(name) for name in dict.fromkeys([*_RULES, *scenario.noted])]
    checked = reporter.judge(scenario.ledger)
    if not any(message.role == "assistant" for message in scenario.ledger.messages):
        checked.unchecked = None if scenario.ledger.messages else "it holds no message"  # a scenario needs no answer
    return checked
