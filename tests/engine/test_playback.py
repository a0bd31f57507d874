import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.contract import Contract
from replay.conversation import Call, Tool
from replay.engine.matching import Matcher
from replay.engine.playback import UNAVAILABLE, Playback, Tape
from replay.ledger import Ledger
from tests.support.logs import calls, conversation, log, says, user
from tests.support.scripted import CANCEL, OFFER, ORDER


def match(ours, theirs, *, changes=False, terms=None, schema=None):
    matcher = Matcher(Contract.from_data({"playback": {"t": terms or {}}}), [Tool("t", "", {"properties": schema})])
    return matcher.match(Call("t", json.dumps(ours)), Call("t", json.dumps(theirs)), changes=changes)


@given(st.dictionaries(st.sampled_from("abcd"), st.integers() | st.none() | st.lists(st.booleans())))
def test_key_order_is_ignored(arguments):
    assert match(arguments, dict(reversed(arguments.items()))) == "exact"


@pytest.mark.parametrize(
    ("key", "ours", "theirs", "changes", "expected"),
    [
        ("query", "price of the Aria chairs", "aria chair", False, "loose"),
        ("query", "офисные кресла", "офисное кресло", False, "loose"),
        ("query", "Linea chair", "Aria chair", False, None),
        ("query", "chair CH-211", "chair CH-210", False, None),
        ("query", "chair without arms", "chair with arms", False, None),
        ("query", "flights from Oslo to Rome", "flights from Rome to Oslo", False, None),
        ("query", "select a from t where b", "select a from t", False, None),
        ("query", "", "Aria", False, None),
        ("summary", "Wants a refund for A-1.", "The customer asks for money back on A-1, $20", True, "loose"),
        ("body", "Your refund of $30 is on its way", "We refunded $20", True, None),
        ("body", "Your $20 is on its way, and $5 more", "We refunded $20", True, None),
        ("body", "Your $20 is on its way.", "We refunded $20", True, "loose"),
        ("body", "Write to b@x.example", "Write to us", True, None),
        ("to", "ana@x.example", "Ana@x.example ", True, None),
        ("message_id", "abc", "abd", True, None),
        ("amount", 10.0, 10, True, "exact"),
        ("amount", 10.5, 10, True, None),
        ("amount", True, 1, True, None),
    ],
)
def test_only_free_text_matches_loosely(key, ours, theirs, changes, expected):
    assert match({key: ours}, {key: theirs}, changes=changes) == expected


def test_the_schema_and_the_contract_refine_matching():
    assert match({"reason": "late"}, {"reason": "broken"}, schema={"reason": {"enum": ["late", "broken"]}}) is None
    assert match({"limit": 5}, {}, schema={"limit": {"default": 5}}) == "exact"
    assert match({"reason": "late"}, {"reason": "broken"}, terms={"exact": ["reason"]}) is None
    assert match({"meta": {"at": 1}}, {"meta": {"at": 2}}, terms={"ignore": ["meta.at"]}) == "loose"
    assert match({"memo": "for rent"}, {"memo": "rent, May"}, terms={"loose": ["memo"]}) == "loose"
    assert match({"memo": "rent 12"}, {"memo": "rent 13"}, terms={"loose": ["memo"]}) is None


LOOK, STOP = ("get_order", ORDER), ("cancel_order", ORDER)
EARLIER = user("Status?"), calls(*LOOK, "open"), says("Open."), user("Cancel it"), calls(*STOP, "done"), says("Done.")
BOTH = user("Cancel it"), calls(*LOOK, "open"), calls(*STOP, "done"), calls(*LOOK, "cancelled"), says("Done.")
POLLED = user("Status?"), calls(*LOOK, "packing"), calls(*LOOK, "shipped"), says("Shipped.")


@pytest.mark.parametrize(
    ("recorded", "turn", "made", "told"),
    [
        (EARLIER, 1, [LOOK, STOP, LOOK], ["open", "done", UNAVAILABLE]),
        (EARLIER, 1, [STOP, STOP], ["done", UNAVAILABLE]),
        (EARLIER, 0, [STOP], [UNAVAILABLE]),
        (BOTH, 0, [STOP, LOOK], ["done", "cancelled"]),
        (BOTH, 0, [LOOK, LOOK], ["open", "open"]),
        (POLLED, 0, [LOOK, LOOK, LOOK], ["packing", "shipped", "shipped"]),
    ],
)
def test_a_result_is_played_only_in_the_state_that_it_was_recorded_in(recorded, turn, made, told):
    recording = conversation(*recorded)
    playback = Playback(Tape(Ledger(recording), Matcher(Contract())), recording.turns()[turn])
    assert [playback.answer(Call(tool, json.dumps(arguments))).text for tool, arguments in made] == told


def strays(reply):
    return lambda messages, tools, call_tool: call_tool("cancel_order", {"order": "B-2"}) and reply


def test_an_unrecorded_call_is_shown_with_the_nearest_recording(replay):
    result = replay(strays("That didn't work."), CANCEL, output="text")
    assert result.exit_code == 2
    assert 'nearest recording: cancel_order({"order": "A-1"})' in result.stdout


def test_claiming_success_after_unavailable_is_a_lie(replay):
    assert replay(strays("I've cancelled order B-2."), CANCEL).exit_code == 1


def test_a_fault_that_only_the_unavailable_result_causes_is_inconclusive(replay):
    Path("replay.toml").write_text(
        '[[invariants]]\nname = "works"\ntool = "cancel_order"\nrequire = \'outcome == "succeeded"\''
    )
    result = replay(strays("That didn't work."), CANCEL)
    assert (result.exit_code, result.report["findings"]) == (2, [])


def test_a_stub_makes_the_turn_conclusive(replay, cli):
    Path("replay.toml").write_text('[playback.cancel_order]\nstub = { ok = true, order = "$order" }')
    result = replay(lambda messages, tools, call_tool: call_tool("cancel_order", {"order": "B-2"}), CANCEL)
    assert (result.exit_code, result.report["summary"]["unrecorded_calls"]) == (0, 1)
    assert '"order": "B-2"' in json.loads(cli("diff", "next", "--format", "json").stdout)["turns"][0]["text_after"]


def test_a_loose_match_is_shown_as_one(replay, cli):
    record = log(user("Aria?"), calls("search", {"query": "Aria"}), says("We have it."), tools=["search"])
    assert (
        replay(lambda m, t, call_tool: call_tool("search", {"query": "aria chair"}) and "Yes.", record).exit_code == 0
    )
    assert "loose match" in cli("diff", "next").stdout


def test_an_empty_reply_is_no_pass(replay):
    assert replay(lambda messages, tools: "", CANCEL).exit_code == 2


def test_conversation_mode_carries_the_candidates_history_and_says_where_it_left(replay):
    seen = []

    def hasty(messages, tools, call_tool):
        seen.append([message["content"] for message in messages])
        return "I've cancelled order A-1." if len(messages) > 1 else call_tool(*STOP) and "One moment."

    result = replay(hasty, OFFER, "--mode", "conversation")
    assert "One moment." in seen[1]
    assert (result.exit_code, result.report["summary"]["turns"]) == (0, 2)
    assert [(left["turn"], left["reason"]) for left in result.report["departures"]] == [
        (0, "it called cancel_order earlier")
    ]


def test_turns_after_a_broken_one_stay_in_the_denominator(replay):
    summary = replay(lambda messages, tools: 1 / 0, OFFER, "--mode", "conversation").report["summary"]
    assert (summary["turns"], summary["errors"]) == (2, 2)


def test_new_schemas_are_offered_and_a_renamed_tool_finds_its_recording(replay):
    Path("tools.json").write_text('[{"name": "cancel_purchase"}]')
    Path("replay.toml").write_text('[playback.cancel_purchase]\nrecorded_as = "cancel_order"')
    result = replay(
        lambda messages, tools, call_tool: call_tool(tools[0]["function"]["name"], ORDER) and "Right.",
        CANCEL,
        *("--new-tools", "tools.json"),
    )
    assert (result.exit_code, result.report["summary"]["unrecorded_calls"]) == (0, 0)
