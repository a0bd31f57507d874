"""Tools that the application runs before it first asks the model."""

import json

import pytest

from replay.checking import Checker
from replay.importers import read_bytes
from tests.support.spans import ASKED, CLAIM, GREETING, chat, export, message, tool, trace


def read(*spans):
    [conversation] = read_bytes(json.dumps(export(*spans)).encode())
    return conversation


def kinds(conversation):
    return [finding.kind for finding in Checker(select=["false-claim"]).check(conversation).findings]


@pytest.mark.parametrize(("history", "traced"), [([], False), (GREETING, False), (GREETING, True)])
@pytest.mark.parametrize(("result", "found"), [('{"quote_id": "Q-1"}', []), ('{"error": "down"}', ["call-failed"])])
def test_it_belongs_to_the_turn_of_its_trace(history, traced, result, found):
    earlier = trace("c", chat(history[:1], history[1])) if traced else []
    conversation = read(*earlier, *trace("c", tool(result), chat(history + ASKED, CLAIM)))
    assert [each.role for each in conversation.messages[len(history) :]] == ["user", "assistant", "tool", "assistant"]
    times = [each.time for each in conversation.messages]
    assert times == sorted(times)
    assert kinds(conversation) == found


def test_a_tool_of_the_trace_before_stays_in_that_turn():
    again = [*GREETING, message("user", "Thanks")]
    conversation = read(*trace("c", chat(GREETING[:1], GREETING[1]), tool()), *trace("c", chat(again, GREETING[1])))
    assert [each.role for each in conversation.messages[2:]] == ["assistant", "tool", "user", "assistant"]


def one_trace(*steps):
    """Each step is the attributes, the second at which it starts, and the number of its turn's span or None."""
    *spans, root = trace("c", *(attributes for attributes, _, _ in steps))
    turns = {turn: root | {"spanId": f"{turn:f>16}", "parentSpanId": root["spanId"]} for _, _, turn in steps if turn}
    for span, (_, second, turn) in zip(spans, steps, strict=True):
        start = int(root["startTimeUnixNano"]) + int(second * 1e9)
        span |= {"startTimeUnixNano": start, "endTimeUnixNano": start + 10**8}
        span["parentSpanId"] = turns.get(turn, root)["spanId"]
    return read(*spans, *turns.values(), root)


@pytest.mark.parametrize(
    ("starts", "turns", "is_later"),
    [
        ((0, 20, 21), (None, None, None), True),
        ((0, 0.2, 0.5), (None, None, None), True),
        ((0, 1, 20), (None, None, None), False),
        ((0, 1, 20), (1, 2, 2), True),
        ((0, 20, 21), (1, 1, 2), False),
    ],
)
def test_in_a_trace_of_several_turns_the_spans_decide_and_else_the_pause(starts, turns, is_later):
    steps = chat(GREETING[:1], GREETING[1]), tool(), chat(GREETING + ASKED, CLAIM)
    conversation = one_trace(*zip(steps, starts, turns, strict=True))
    between = ["user", "assistant", "tool"] if is_later else ["assistant", "tool", "user"]
    assert [each.role for each in conversation.messages[2:-1]] == between
    assert not is_later or kinds(conversation) == []


def test_the_pause_divides_the_tools_between_two_turns():
    steps = chat(GREETING[:1], GREETING[1]), tool("first"), tool("second"), chat(GREETING + ASKED, CLAIM)
    conversation = one_trace(*zip(steps, (0, 1, 30, 31), [None] * 4, strict=True))
    said = [each.text for each in conversation.messages if each.role != "assistant"]
    assert said == ["Hello", "first", "Please create a quote for two chairs.", "second"]
