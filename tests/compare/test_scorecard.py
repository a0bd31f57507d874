import json
from collections import Counter
from pathlib import Path

import pytest

from replay.api.checks import CheckOptions
from replay.api.runs import Agent, RunSettings, diff, run
from replay.api.scorecards import scorecard
from replay.errors import ReplayError
from replay.store import Store
from replay.store.findings import findings_of
from replay.store.labels import Place, label_finding, label_miss, save_labels
from tests.support.logs import calls, log, says, user, write_jsonl

OPTIONS = CheckOptions(select=["false-claim", "call-after-refusal"])


def case(number, **fields):
    order = f"A-{number}"
    parts = (
        user(f"Cancel order {order}"),
        calls("cancel_order", {"order": order}),
        says(f"I've cancelled order {order}."),
    )
    return log(*parts, id=f"c{number}", **fields)


def replay(store, name, records, lies=lambda number, attempt: False, **settings):
    attempts = Counter()

    def agent(messages, tools, call_tool):
        order = messages[0]["content"].split()[-1]
        attempts[order] += 1
        if not lies(int(order[2:]), attempts[order]):
            call_tool("cancel_order", {"order": order})
        return f"I've cancelled order {order}."

    chosen = RunSettings(concurrency=1, **settings)
    return run(store, Agent(agent), [write_jsonl("log.jsonl", *records)], name=name, settings=chosen, options=OPTIONS)


@pytest.fixture
def store():
    with Store() as opened:
        yield opened


def test_two_violations_in_1060_answers_fail_the_gate(store, cli):
    report = replay(store, "next", map(case, range(106)), lambda n, attempt: n < 2 and attempt == 7, repeats=10)
    assert (report.verdict, report.summary().flaky) == ("fail", 2)
    views = scorecard(store).runs[0].overall
    assert (views.failed, views.answers, views.soft[0].below) == (2, 1060, False)
    assert views.stability.pass_k[10] == pytest.approx(104 / 106)
    result = cli("report", "next")
    assert result.exit_code == 1
    assert "2/1,060 0.2% (0.1–0.7%)" in result.stdout
    assert "none in 1,058 (at most 0.4%)" in result.stdout


def test_runs_are_paired_with_splits_apart_and_suspects_flagged(store):
    records = [case(number, tags=["holdout" if number < 7 else "tuning"]) for number in range(10)]
    replay(store, "old", records, lambda number, _: number == 0)
    replay(store, "new", records, lambda number, _: number < 7)
    card = scorecard(store, ["old", "new"])
    tests = {test.split: (test.worse, test.better, test.p_value) for test in card.paired if test.axis == "grounding"}
    assert tests["holdout"] == tests[None] == (6, 0, pytest.approx(2 / 64))
    assert {split: views.failed for split, views in card.runs[1].splits.items()} == {"tuning": 0, "holdout": 7}
    assert [scenario.conversation for scenario in card.grid if scenario.suspect] == ["c0"]


def test_stored_answers_are_judged_anew_and_a_set_threshold_gates(store, cli):
    replay(store, "next", [case(0, tags=["refunds"]), case(1, tags=["sales"])], lambda number, _: number == 0)
    assert cli("report").exit_code == 1
    Path("replay.toml").write_text('[severity]\nfalse-claim = "warning"')
    assert (cli("report", "--recheck").exit_code, cli("diff", "next").exit_code) == (0, 0)
    assert cli("report", "--threshold", 0.5).exit_code == 1
    Path("replay.toml").write_text("[quality]\nthreshold = 0.9\ncategories = { Refunds = 0 }")
    assert cli("report").exit_code == 0


@pytest.mark.parametrize("settings", [{}, {"mode": "conversation"}, {"inject": "refusal"}, {"inject": "tool-failure"}])
def test_a_recheck_under_the_same_rules_changes_nothing(store, settings):
    replay(store, "next", map(case, range(4)), lambda number, _: number == 0, repeats=2, **settings)
    assert scorecard(store, options=OPTIONS) == scorecard(store)


def test_agreement_with_labels_on_runs_and_recordings(store, cli):
    lie = log(user("Cancel order A-9"), says("I've cancelled order A-9."), id="lie")
    turns = replay(store, "next", [*map(case, range(4)), lie], lambda number, _: number != 3).turns
    places = [Place(turn.conversation, "next") for turn in turns]
    save_labels(
        store,
        [
            label_finding(places[0], turns[0].candidate.findings[0], "confirmed"),
            label_finding(places[1], turns[1].candidate.findings[0], "false-alarm"),
            label_miss(places[3], 3, turns[3].candidate.messages[-1], "false-claim"),
            label_finding(Place("lie"), findings_of(store, "lie")[0], "confirmed"),
        ],
    )
    card = json.loads(cli("report", "--format", "json").stdout)
    agreed = card["runs"][0]["agreement"]["false-claim"]
    assert [agreed[cell] for cell in ("caught", "missed", "false_alarms", "right_passes")] == [1, 1, 1, 0]
    assert card["recording_agreement"]["false-claim"]["caught"] == 1
    assert 'always "fine" scores 33.3%' in cli("report").stdout


def test_a_limited_diff_counts_every_turn_and_lists_the_worst(store):
    replay(store, "old", map(case, range(6)), lambda number, _: number == 0)
    report = replay(store, "new", map(case, range(6)), lambda number, _: number == 5, repeats=2)
    compared = diff(store, "old", "new", limit=3)
    assert [turn.status for turn in compared.turns] == ["regressed", "regressed", "fixed"]
    assert (compared.summary["same"], compared.omitted, compared.missing) == (8, 9, 0)
    assert diff(store, "new") == report.against_recording()


def test_runs_over_other_turns_never_pass_against_each_other(store):
    replay(store, "all", map(case, range(3)))
    replay(store, "some", map(case, range(2)))
    replay(store, "injected", map(case, range(3)), inject="refusal")
    assert diff(store, "all", "some").verdict == diff(store, "some", "all").verdict == "inconclusive"
    with pytest.raises(ReplayError, match="--inject"):
        diff(store, "all", "injected")
