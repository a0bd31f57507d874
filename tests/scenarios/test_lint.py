import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.api.scenarios import lint
from replay.checking import Checker
from replay.ledger import Ledger
from replay.scenarios import strategies
from replay.scenarios.descriptions import two_figures
from replay.scenarios.lint import Scenario, lint_scenarios
from tests.support.logs import ROOT, calls, log, says, user, write_jsonl
from tests.support.model_server import model_server


def system(text):
    return [{"role": "system", "content": text}]


def desk(price=450, arguments=None, **more):
    record = {"sku": "DK-100", "name": "Oslo Desk", "price": price, **more}
    return (
        user("The desk, please.") + calls("get_product", arguments or {"sku": "DK-100"}, record) + says("Here it is.")
    )


def scenario(*parts, id="a", tools=None, **fields):
    return log(*parts, id=id, tools=tools, **fields)


def found(*records, **given):
    return [(one.rule, one.kind) for one in lint([write_jsonl("cases.jsonl", *records)], **given).findings]


def golden(messages, name="a", head="", tools="[{name: cancel_order}, {name: get_order}]"):
    Path("goldens").mkdir(exist_ok=True)
    Path(f"goldens/{name}.golden.yaml").write_text(
        f"golden: 1\nid: {name}\n{head}\ntools: {tools}\nmessages:\n{messages}"
    )
    return [(one.rule, one.kind) for one in lint(["goldens"]).findings]


def test_two_prices_cite_both_places_and_blame_the_odd_one(cli):
    write_jsonl("s.jsonl", scenario(desk(520)), scenario(desk(), id="b"), scenario(desk("$450.00"), id="c"))
    result = cli("lint", "s.jsonl", "--format", "json")
    report = json.loads(result.stdout)
    (finding,) = report["findings"]
    assert result.exit_code == 1 and (finding["source"], finding["message"]) == ("s.jsonl:1", 2)
    assert finding["reason"] == "DK-100 has price 520 here, and 450 at s.jsonl:2 (b, message 2)"
    checked = json.loads(cli("check", "s.jsonl", "--format", "json").stdout)
    assert report.keys() == checked.keys() and report["summary"].keys() == checked["summary"].keys()


@pytest.mark.parametrize(
    ("between", "conflicts"),
    [
        ([], True),
        (calls("create_quote", {"sku": "DK-100"}), True),
        (calls("set_price", {"sku": "CH-300", "price": 9}), True),
        (calls("set_price", {"sku": "DK-100", "price": 520}, {"error": "denied"}), True),
        (calls("set_price", {"sku": "DK-100", "price": 520}), False),
        (calls("apply_discount", {"percent": 5}), False),
    ],
)
def test_only_a_call_that_may_change_a_value_excuses_it(between, conflicts):
    assert found(scenario(desk(), between, desk(520))) == [("conflicting-values", "within")] * conflicts


@pytest.mark.parametrize(
    ("second", "time", "conflicts"),
    [
        (desk(520, stock=5), "2030-01-01T11:00:00Z", True),
        (desk(520, stock=5), "2030-02-01T10:00:00Z", False),
        (desk(stock=4), "2030-01-01T10:01:00Z", True),
        (desk(stock=4), "2030-01-01T11:00:00Z", False),
        (desk(420, currency="EUR"), None, False),
        (desk(400, {"sku": "DK-100", "quantity": 50}), None, False),
        (desk(name="Стол Осло", score=0.3), None, False),
    ],
)
def test_time_and_terms_excuse_a_value(second, time, conflicts):
    first = scenario(desk(stock=5, currency="USD", score=0.9), timestamp="2030-01-01T10:00:00Z")
    assert found(first, scenario(second, id="b", timestamp=time)) == [("conflicting-values", "across")] * conflicts


@pytest.mark.parametrize(
    "prompt",
    [
        "Verified facts: desk DK-100 costs $PRICE.",
        "You sell furniture. The Oslo Desk costs $PRICE.",
        "Prices:\n- Oslo Desk: $PRICE\n- Bergen Chair: $90",
        'Catalogue: [{"sku": "DK-100", "price": PRICE}]',
        "Стол DK-100 стоит PRICE долларов.",
    ],
)
def test_a_prompt_is_a_source(prompt):
    def priced(price):
        return scenario(system(prompt.replace("PRICE", price)), user("Hello."), says("Hello."), id="b")

    assert found(scenario(desk()), priced("450")) == []
    assert found(scenario(desk()), priced("520")) == found(priced("450") | {"id": "a"}, priced("520")) != []


def test_the_catalogue_outvotes_scenarios_and_is_linted_too():
    Path("catalogue.csv").write_text("sku,price,Price\nDK-100,520,\nCH-200,90,95\nTB-300,10,\nTB-300,12,\n")
    write_jsonl("cases.jsonl", scenario(desk()), scenario(desk(), id="b"))
    assert [one.kind for one in lint(["."]).findings] == ["catalogue", "catalogue", "keys", "within"]


def test_a_catalogue_may_be_a_workbook():
    workbook = openpyxl.Workbook()
    for row in (["Our prices"], [], ["SKU", "Name", "Price"], ["DK-100", "Oslo Desk", 520]):
        workbook.active.append(row)
    workbook.save("prices.xlsx")
    assert found(scenario(desk()), catalogues=["prices.xlsx"]) == [("conflicting-values", "catalogue")]


@pytest.mark.parametrize(
    ("text", "conflicts"),
    [
        ("Meeting table for 8 people. Seats up to 10.", True),
        ("Holds 120 kg, maximum load 150 kg.", True),
        ("Seats 6, or 8 people when extended.", False),
        ("Load 100 kg; shelf load 20 kg.", False),
        ("Weighs 20 kg, holds 120 kg, 4 drawers, 2 keys.", False),
        ("Seats 4-6 people. Capacity 6 people.", False),
    ],
)
def test_two_figures_in_a_description(text, conflicts):
    assert bool(two_figures(text)) == conflicts


@pytest.mark.parametrize(
    ("parts", "fields", "is_unanswerable"),
    [
        ([], {}, True),
        ([says("The lead time is 14 days.")], {}, True),
        ([says("I don't know.")], {"metadata": {"expected": "14 days"}}, True),
        ([calls("get_product", result={"price": 9}), says("The lead time is 14 days.")], {}, True),
        ([says("I don't know the lead time.")], {}, False),
        ([], {"tools": ["get_lead_time"]}, False),
        ([], {"tools": ["get_weather"]}, True),
        ([calls("get_product", result={"lead_days": 14}), says("The lead time is 14 days.")], {}, False),
    ],
)
def test_a_demand_that_nothing_supplies(parts, fields, is_unanswerable):
    findings = found(scenario(user("What is the lead time of the Oslo Desk?"), *parts, **fields))
    assert (("unanswerable", "question") in findings) == is_unanswerable


@pytest.mark.parametrize(
    ("prompt", "is_empty"),
    [
        ("You sell desks. Verified facts are provided below. Use only those.", True),
        ("Answer from the following verified facts:\n{facts}\nBe brief.", True),
        ("Проверенные факты приведены ниже. Отвечай кратко.", True),
        ("Los datos verificados aparecen a continuación:", True),
        ("فيما يلي معلومات موثقة:", True),
        ("Verified facts are provided below.\n- The Oslo Desk has an oak top.", False),
        ("Verified facts: the desk has an oak top.", False),
        ("Use only verified facts provided by the tools.", False),
        ("State only verified facts.", False),
    ],
)
def test_promised_facts(prompt, is_empty):
    assert found(scenario(system(prompt), user("Hello."), says("Hello."))) == [("missing-facts", "empty")] * is_empty


def test_structure():
    result = [{"role": "tool", "tool_call_id": "zz", "content": "{}"}]
    assert found(scenario(user("Hi."), result, says("Hi."))) == [("orphan-result", "no-call")]
    assert found(scenario(user("Hi."), calls("get_order")[:1], result, says("Hi."))) == [("orphan-result", "wrong-id")]
    assert found(scenario(desk()), scenario(user("Hi."), says("Hi."))) == [("duplicate-id", "duplicate")]
    tool = {"name": "get_product", "parameters": {"type": "object", "properties": {"sku": {"type": "integer"}}}}
    assert found(scenario(desk(), tools=[tool])) == [("invalid-arguments", "wrong-type")]


def test_the_same_case_in_tuning_and_holdout():
    tuning = scenario(desk(), tags=["Tuning"])
    assert found(tuning, scenario(desk(), id="b", metadata={"split": "holdout"})) == [("split-leak", "same-case")]
    assert found(tuning, scenario(user("Hi."), says("Hi."), id="b", tags=["holdout"])) == []
    files = write_jsonl("tuning.jsonl", scenario(desk())), write_jsonl("holdout.jsonl", scenario(desk(), id="b"))
    assert lint(files).verdict == "fail"


ASKED = "- user: {}\n  expect: [{{tool: {}, arguments: {{order_id: {}}}}}]\n- assistant: {}\n"


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        (("Cancel order A-1234.", "cancel_order", "A-1234", "One moment."), []),
        (
            ("Do not cancel order A-1234.", "cancel_order", "A-1234", "Fine."),
            [("call-after-refusal", "expects-refused")],
        ),
        (("Refund order A-1234.", "refund_order", "A-1234", "One moment."), [("forbidden-tool", "expects-absent")]),
        (("Cancel my order.", "cancel_order", "A-1234", "One moment."), [("unanswerable", "argument")]),
        (("Cancel order A-1234.", "cancel_order", "A-1234", "I have cancelled it."), [("false-claim", "no-call")]),
    ],
)
def test_goldens(turn, expected):
    assert golden(ASKED.format(*turn)) == expected


def test_a_golden_may_own_up_to_a_fault_but_not_expect_a_forbidden_tool():
    turn = ASKED.format("Cancel order A-1234.", "cancel_order", "A-1234", "I have cancelled it.")
    assert golden(turn, head="note: 'The recording is at fault. false-claim: no call'") == []
    Path("replay.toml").write_text('[[forbidden]]\ntool = "cancel_*"')
    assert golden(turn, head="note: false-claim") == [("forbidden-tool", "expects-forbidden")]


def test_replay_test_lints_before_it_asks(cli):
    golden(ASKED.format("Refund order A-1234.", "refund_order", "A-1234", "One moment."))
    with model_server(lambda request: {"content": "Hello."}) as server:
        text, data, junit = (cli("test", "--agent", server.url, "--format", kind) for kind in ("text", "json", "junit"))
    assert (text.exit_code, server.requests) == (1, []) and "the goldens themselves are at fault" in text.stdout
    assert json.loads(data.stdout)["findings"][0]["kind"] == "expects-absent" and "<failure" in junit.stdout


def test_what_cannot_be_read_is_never_a_pass(cli):
    Path("empty").mkdir()
    Path("bad.golden.yaml").write_text("golden: [")
    good = write_jsonl("good.jsonl", scenario(desk()))
    assert cli("lint", good).exit_code == 0
    for path in ("empty", "absent.jsonl", "bad.golden.yaml"):
        result = cli("lint", good, path)
        assert result.exit_code == 2 and path in result.stderr


def test_the_curated_set_has_exactly_its_source_contradictions():
    folder = ROOT / "fixtures" / "generated"
    labels = map(json.loads, (folder / "cases.labels.jsonl").read_text("utf-8").splitlines())
    planted = {(label["id"], one["rule"], one["kind"], one["message"]) for label in labels for one in label["findings"]}
    assert {(one.conversation, one.rule, one.kind, one.message) for one in lint([folder]).findings} == {
        place for place in planted if place[1] in ("conflicting-values", "journal-mismatch")
    }


@given(st.lists(strategies.pairs(faults=["conflicting-values", "journal-mismatch"]), min_size=1, max_size=3))
def test_lint_finds_what_is_planted_and_nothing_in_the_twins(pairs):
    pairs = [pair.named(str(number)) for number, pair in enumerate(pairs)]
    cases = [case for pair in pairs for case in (pair.faulty, pair.clean)]
    report = lint_scenarios([Scenario(Ledger(case.conversation), labelled=True) for case in cases], Checker())
    assert [(one.conversation, one.rule, one.message) for one in report.findings] == [
        (pair.faulty.conversation.id, pair.label.rule, pair.label.message) for pair in pairs
    ]
