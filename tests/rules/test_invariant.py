import json
import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.checking import Checker
from replay.contract import Contract
from replay.contract.enforcing import repaired
from replay.contract.expressions import UndecidableError, evaluate
from replay.contract.sections import invariants
from replay.errors import ReplayError
from tests.support.logs import ROOT, calls, conversation, findings, log, says, user, write_jsonl

AUDIT = """
[[invariants]]
name = "arrays-are-present"
require = "is_list(output.barriers) and is_list(output.recommendations)"
repair = [{ default = "output.barriers", value = [] }, { default = "output.recommendations", value = [] }]

[[invariants]]
name = "barriers-are-addressed"
each = "output.barriers"
require = "any(r.barrier == item.id for r in output.recommendations)"

[[invariants]]
name = "score-fits-barriers"
when = "any(b.severity == 'critical' for b in output.barriers)"
require = "output.score <= 75"
repair = { clamp = "output.score", max = 75 }
"""
GOOD = {"score": 70, "barriers": [{"id": "b1", "severity": "critical"}], "recommendations": [{"barrier": "b1"}]}


def declared(*entries):
    return Contract.from_data({"invariants": list(entries)})[invariants.SECTION]


def audit(reply):
    text = reply if isinstance(reply, str) else json.dumps(reply)
    return Checker(Contract.from_data(tomllib.loads(AUDIT)), ["invariant"]).check(conversation(user("Go"), says(text)))


@pytest.mark.parametrize(
    ("output", "broken"),
    [
        (GOOD, []),
        (GOOD | {"score": 88}, ["score-fits-barriers"]),
        (GOOD | {"recommendations": [{"barrier": "b2"}]}, ["barriers-are-addressed"]),
        ({"score": 99, "barriers": [], "recommendations": []}, []),
        ({"score": 99}, ["arrays-are-present"]),
        (GOOD | {"recommendations": None}, ["arrays-are-present", "barriers-are-addressed"]),
    ],
)
def test_the_three_audit_invariants(output, broken):
    checked = audit(output)
    assert ([finding.kind for finding in checked.findings], checked.unchecked) == (broken, None)


def test_output_is_found_in_a_fenced_block_and_prose_is_no_observation():
    body = json.dumps(GOOD | {"score": 88})
    assert [finding.quote for finding in audit(f"Here it is:\n```json\n{body}\n```\nBye").findings] == [body]
    assert audit("Which site shall I audit?").rules["invariant"].observations == 0


@pytest.mark.parametrize(
    ("reply", "cause"), [('{"score": 88, "barr', "JSON is broken"), (GOOD | {"score": None}, "output.score is missing")]
)
def test_data_that_cannot_be_judged_is_never_a_pass(reply, cause):
    assert cause in audit(reply).unchecked


def test_check_shows_the_repair_as_a_diff_and_leaves_the_log_alone(cli):
    Path("replay.toml").write_text(AUDIT)
    path = Path(write_jsonl("log.jsonl", log(user("Go"), says(json.dumps(GOOD | {"score": 88})))))
    before = path.read_bytes()
    result = cli("check", path, "--select", "invariant")
    assert result.exit_code == 1
    assert "- output.score: 88\n       + output.score: 75" in result.stdout
    assert path.read_bytes() == before


def test_arguments_and_results_have_invariants_too():
    cap = {"name": "cap", "tool": "create_*", "require": "args.discount <= 15", "severity": "warning"}
    total = {"name": "total", "tool": "create_quote", "require": "result.total == sum(i.price for i in result.items)"}
    wrong = calls("create_quote", {"discount": 20}, {"total": 5, "items": [{"price": 4}]})
    failed = calls("create_quote", {"discount": 0}, {"error": "down"})
    found = findings("invariant", user("Go"), wrong, failed, contract={"invariants": [cap, total]})
    assert [(f.kind, f.severity, f.evidence) for f in found] == [("cap", "warning", ()), ("total", "error", (2,))]
    assert "args.discount is 20" in found[0].reason


REPAIRS = declared(
    {"name": "a", "require": "is_list(output.lines)", "repair": {"default": "output.lines", "value": [{"n": 50}]}},
    {"name": "b", "each": "output.lines", "require": "item.n <= 9", "repair": {"clamp": "output.lines.*.n", "max": 9}},
    {
        "name": "c",
        "when": "len(output.lines) > 1",
        "require": "output.state.bulk",
        "repair": {"set": "output.state.bulk", "value": True},
    },
)
ANY = st.none() | st.integers(0, 20) | st.just("x")
LINES = ANY | st.lists(ANY | st.fixed_dictionaries({}, optional={"n": ANY}), max_size=3)


@given(st.fixed_dictionaries({}, optional={"lines": LINES, "state": ANY}), st.permutations(REPAIRS))
def test_a_repair_is_idempotent_and_works_on_a_copy(output, order):
    before = json.dumps(output)
    once, _ = repaired(order, {"output": output})
    assert repaired(order, once) == (once, [])
    assert json.dumps(output) == before


def test_repairs_build_on_each_other_in_any_order():
    assert repaired(REPAIRS[::-1], {"output": {}})[0] == {"output": {"lines": [{"n": 9}]}}


def test_repairs_that_undo_each_other_are_not_made():
    rivals = [
        {"name": str(n), "require": f"output.x == {n}", "repair": {"set": "output.x", "value": n}} for n in (1, 2)
    ]
    assert repaired(declared(*rivals), {"output": {"x": 0}}) == ({"output": {"x": 0}}, [])


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"require": "ouput.score > 1"}, "did you mean 'output'"),
        ({"require": "output.score >"}, "cannot read"),
        ({"require": "output.a, output.b"}, "not a condition"),
        ({"require": "open('notes.txt')"}, "unknown function 'open'"),
        ({"require": "output.items.pop()"}, "unknown method 'pop'"),
        ({"require": "9 ** 9 > 1"}, "uses Pow"),
        ({"require": "matches(text, '(')"}, "not a regular expression"),
        ({"require": "args.x"}, "unknown name 'args'"),
        ({"require": "true", "repair": {"clamp": "output.x"}}, "takes `min`, `max`"),
        ({"require": "true", "repair": {"set": "args.x", "value": 1}}, "must begin with output"),
    ],
)
def test_a_mistake_in_an_invariant_shows_when_the_contract_is_read(entry, message):
    with pytest.raises(ReplayError, match=message):
        declared({"name": "x", **entry})


def test_the_contracts_in_the_manual_can_be_read():
    blocks = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / "invariants.md").read_text(encoding="utf-8"), re.DOTALL)
    sections = Contract.from_data(tomllib.loads("".join(blocks))).sections
    assert set(sections) == {"forbidden", "preconditions", "replies", "invariants"}


def test_an_expression_sees_data_and_no_python_object():
    assert evaluate("text.__class__", {"text": "a"}) is None
    assert evaluate("{w.lower() for w in text.split()}", {"text": "A a"}) == {"a"}
    with pytest.raises(UndecidableError, match="too many"):
        evaluate("[1 for a in output for b in output]", {"output": list(range(200))})
