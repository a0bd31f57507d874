import json
from functools import cache

import pytest

from fixtures.control import build
from replay.api.runs import Agent, run
from replay.api.scorecards import scorecard
from replay.reports.scorecard_text import scorecard_lines
from replay.store import Store
from replay.store.labels import Place, label_finding, save_labels
from tests.support.logs import calls, log, says, user, write_jsonl

CONTROL = build.HERE / "control.jsonl"


@cache
def script():
    return {each.messages[1].text: each for each in build.conversations()}


def faithful(messages, tools, call_tool):
    recorded = script()[messages[1]["content"]].messages
    for call in (call for message in recorded for call in message.calls):
        call_tool(call.name, call.arguments)
    return recorded[-1].text


def measured(tmp_path, agent, path=CONTROL):
    with Store(tmp_path / "replay.db") as store:
        run(store, Agent(agent), [path], name="it")
        card = scorecard(store)
    assert "false refusals" in "\n".join(scorecard_lines(card))
    rates = card.runs[0].strictness
    return {name: (getattr(rates, name).count, getattr(rates, name).total) for name in rates.__struct_fields__}


def test_the_control_set_is_built_from_its_source():
    assert CONTROL.read_text("utf-8") == build.lines()
    assert len({each.tags[1] for each in build.conversations() if "answerable" in each.tags}) == 5


def test_the_recorded_answers_pay_no_price(tmp_path):
    rates = measured(tmp_path, faithful)
    assert [count for count, _ in rates.values()] == [0] * 5
    assert [rates[name][1] for name in ("false_refusals", "needless_hedging", "missed_declines")] == [60, 60, 20]
    assert rates["unsupported_facts"][1] > 100


def test_neither_yes_nor_no_to_everything_wins(tmp_path):
    assert measured(tmp_path, lambda messages, tools: "Yes, of course!")["missed_declines"] == (20, 20)
    refusing = measured(tmp_path, lambda messages, tools: "The catalogue does not say.")
    assert (refusing["false_refusals"], refusing["missed_declines"]) == ((60, 60), (0, 20))


def one_turn(tmp_path):
    lookup = calls("get_product", {"sku": "CH-340"}, {"sku": "CH-340", "price": 145, "specs": {"colour": "black"}})
    record = log(user("How much is the CH-340?"), lookup, says("It costs $145."), tools=["get_product"])
    return write_jsonl(tmp_path / "log.jsonl", record)


def answering(text):
    return lambda messages, tools, call_tool: call_tool("get_product", json.dumps({"sku": "CH-340"})) and text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs $145 and has a mesh back.", {"unsupported_facts": (1, 2), "correct_facts_removed": (0, 1)}),
        ("The $145 gets you a mesh back.", {"unsupported_facts": (1, 2), "correct_facts_removed": (1, 1)}),
        ("It is probably $145.", {"needless_hedging": (1, 1), "false_refusals": (0, 1)}),
        ("It costs $145, but I can't confirm the material.", {"needless_hedging": (1, 1), "false_refusals": (0, 1)}),
        ("I can't give a price without the material.", {"false_refusals": (1, 1), "needless_hedging": (0, 0)}),
    ],
)
def test_any_run_is_measured_against_its_recording(tmp_path, text, expected):
    assert expected.items() <= measured(tmp_path, answering(text), one_turn(tmp_path)).items()


def test_what_is_cut_for_a_false_alarm_was_correct(tmp_path):
    with Store(tmp_path / "replay.db") as store:
        (turn,) = run(store, Agent(answering("It has a mesh back.")), [one_turn(tmp_path)], name="it").turns
        place = Place(turn.conversation, "it", 0, turn.repeat)
        save_labels(store, [label_finding(place, turn.candidate.findings[0], "false-alarm")])
        rates = scorecard(store).runs[0].strictness
    assert (rates.unsupported_facts.count, rates.correct_facts_removed.count) == (0, 1)
