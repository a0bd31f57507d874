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
