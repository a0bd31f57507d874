import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from replay.conversation import Call, Conversation, Execution, Message, Tool, Usage
from replay.importers import gaps, openai_chat, read_bytes
from replay.importers.envelope import completed
from tests.support.logs import calls, log, says, user

HI = {"role": "user", "content": "Hi"}


def reply(*parts):
    return {"role": "assistant", "content": list(parts)}


def text(words):
    return {"type": "text", "text": words}


@pytest.mark.parametrize(
    "written",
    [
        reply({"type": "thinking", "thinking": "I sent it."}, {"type": "redacted_thinking"}, text("Hello")),
        reply({"type": "reasoning", "text": "I sent it."}, text("Hel"), text("lo")),
        reply({"reasoningContent": {"reasoningText": {"text": "I sent it."}}}, {"text": "Hello"}),
        {"role": "model", "parts": [{"text": "I sent it.", "thought": True}, {"text": "Hello"}]},
        {"role": "Assistant", "content": "Hello", "reasoning_content": "I sent it."},
        {"role": "assistant", "content": "<think>I sent it.</think>\nHello"},
        {"type": "AIMessageChunk", "content": [{"type": "reasoning", "reasoning": "I sent it."}, "Hello"]},
        {
            "kind": "response",
            "parts": [{"part_kind": "thinking", "content": "I sent it."}, {"part_kind": "text", "content": "Hello"}],
        },
    ],
)
def test_reasoning_is_not_speech(read, outline, written):
    assert outline(*read([HI, written])) == ["user: Hi", "assistant: Hello"]


@pytest.mark.parametrize(
    "image",
    [
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}},
        {"type": "image", "source": {"type": "base64", "data": "AAAA"}},
        {"image": {"format": "png", "source": {"bytes": "AAAA"}}},
    ],
)
def test_an_image_is_a_turn_without_its_bytes(read, outline, image):
    assert outline(*read([{"role": "user", "content": [text("This one"), image]}])) == ["user: This one\n[image]"]


def test_chunks_of_a_streamed_gemini_reply_are_one_message(read, outline):
    chunks = [{"role": "model", "parts": [{"text": chunk}]} for chunk in ("I've pre", "pared it for $249.", "00.")]
    assert outline(*read([HI, *chunks]))[1:] == ["assistant: I've prepared it for $249.00."]


def test_words_beside_a_result_are_a_user_turn(read, outline):
    result = {"type": "tool_result", "tool_use_id": "a", "content": [text("down")], "is_error": True}
    used = {"type": "tool_use", "id": "a", "name": "send", "input": {}}
    history = [HI, reply(text("Sending."), used), {"role": "user", "content": [result, text("Stop")]}]
    assert outline(*read(history))[1:] == ["Sending. call: send", "error: down", "user: Stop"]


def test_langchain_keeps_a_providers_call_twice_and_it_counts_once(read, outline):
    used = {"type": "tool_use", "id": "a", "name": "send", "input": {}}
    message = {"type": "ai", "content": [used], "tool_calls": [{"id": "a", "name": "send", "args": {}}]}
    assert outline(*read([HI, message]))[1:] == ["call: send"]


@pytest.mark.parametrize(
    "items",
    [
        [{"type": "mcp_call", "id": "m", "name": "send", "arguments": "{}", "error": "down", "output": None}],
        [reply({"type": "mcp_tool_use", "id": "m", "name": "send", "input": {}}) | {"id": "x"},
         reply({"type": "mcp_tool_result", "tool_use_id": "m", "is_error": True, "content": [text("down")]})],
        [reply({"type": "tool_use", "id": "m", "name": "send", "arguments": "{}", "result": "", "error": "down"})],
    ],
)  # fmt: skip
def test_calls_that_the_provider_ran_are_kept(read, outline, items):
    (conversation,) = read({"input": [HI, *items], "tools": [{"type": "mcp", "server_label": "crm"}]})
    assert outline(conversation)[1:] == ["call: send", "error: down"]
    assert "send" in [tool.name for tool in conversation.tools]


@pytest.mark.parametrize(
    "history",
    [
        [{"role": "assistant", "parts": [{"type": "tool-send", "toolCallId": "a", "state": "output-denied"}]}],
        [
            reply({"type": "tool-call", "toolCallId": "a", "toolName": "send", "input": {}}),
            {"role": "tool", "content": [{"type": "tool-approval-response", "approvalId": "p", "approved": False}]},
            {"role": "tool", "content": [
                {"type": "tool-result", "toolCallId": "a", "output": {"type": "execution-denied"}},
            ]},
        ],
        [
            {"type": "mcp_approval_request", "id": "p", "name": "send", "arguments": "{}"},
            {"type": "mcp_approval_response", "approval_request_id": "p", "approve": False},
        ],
        [calls("send")[0], {"role": "tool", "content": "", "error": {"type": "approval", "message": "No"}}],
        [
            {"type": "function_call", "call_id": "a", "name": "send", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "a", "output": "Tool execution was not approved."},
        ],
    ],
)  # fmt: skip
def test_a_denial_is_marked(read, history):
    assert [message.mark for message in read([HI, *history])[0].messages] == [None, None, "denied"]


def test_chat_indexes_hold_through_empty_and_odd_messages(read):
    messages = [HI, {"role": "assistant", "content": None}, {"role": "developer", "content": []}, *calls("send")]
    messages += [{"role": "tool", "content": [{"type": "chair", "text": "Aria"}]}, *says("<tool_call>{}</tool_call>")]
    (conversation,) = read({"messages": messages})
    assert [message.role[0] for message in conversation.messages] == list("uasatta")
    assert json.loads(conversation.messages[5].text) == [{"type": "chair", "text": "Aria"}]


@pytest.mark.parametrize(
    ("result", "lacking"),
    [
        ('{"rows": [1, 2...[truncated]', (gaps.TRUNCATED,)),
        ("abc...truncated by litellm, this logger does not support large content", (gaps.TRUNCATED,)),
        ("The table was truncated.", ()),
        ('{"truncated": false}', ()),
    ],
)
def test_only_a_loggers_mark_of_truncation_is_a_gap(read, result, lacking):
    assert read(log(user("Hi"), calls("get_order", result=result)))[0].gaps == lacking


def test_another_package_can_add_a_format(monkeypatch, read, outline):
    class Notes:
        def recognises(self, record):
            return "note" in record

        def read(self, record, source):
            yield Conversation("n", [Message("user", record["note"])], source=source)

    monkeypatch.setattr("replay.importers.formats.load_entry_points", lambda group: [Notes()])
    assert outline(*read({"note": "Hi"})) == ["user: Hi"]


WORDS = st.text(min_size=1, max_size=8)
TIMES = st.none() | st.just("2026-03-01T10:00:00.250000+00:00")
CALLS = st.builds(Call, WORDS, WORDS, st.text(max_size=3))
MARKS = st.sampled_from([None, "ok", "error", "denied", "pending"])
RESULTS = st.builds(Message, st.just("tool"), st.text(), call_id=st.text(), name=st.text(), mark=MARKS, time=TIMES)
REPLIES = st.builds(
    Message, st.just("assistant"), st.text(), st.tuples() | st.tuples(CALLS, CALLS), time=TIMES,
    model=st.none() | WORDS, offered=st.none() | st.tuples() | st.tuples(WORDS),
)  # fmt: skip
CONVERSATIONS = st.builds(
    Conversation,
    id=WORDS,
    messages=st.lists(st.builds(Message, st.sampled_from(["user", "system"]), st.text()) | REPLIES | RESULTS),
    tools=st.none() | st.lists(st.builds(Tool, WORDS, st.text(), st.none() | st.just({"type": "object"}))),
    model=st.none() | WORDS,
    time=TIMES,
    tags=st.tuples(WORDS),
    metadata=st.dictionaries(st.sampled_from(["session_id", "id", "shop"]), WORDS),
    gaps=st.tuples() | st.tuples(WORDS),
    journal=st.none() | st.lists(st.builds(Execution, CALLS, RESULTS, WORDS), max_size=2),
    usage=st.none() | st.builds(Usage, st.integers(0, 9999), st.integers(0, 9999)),
    text_only=st.booleans(),
)


@given(CONVERSATIONS.map(completed))
def test_export_then_import_is_the_identity(conversation):
    (again,) = read_bytes(json.dumps(openai_chat.write(conversation)).encode())
    assert replace(again, source="") == conversation


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ({"content": "I sent it.\n</think>\n\nHello"}, "Hello"),
        ({"content": "I sent it.", "channel": "analysis"}, ""),
        ({"content": "The tag </think> ends it."}, "The tag </think> ends it."),
    ],
)
def test_reasoning_with_no_opening_tag_is_left_out(read, reply, said):
    assert read([HI, {"role": "assistant"} | reply])[0].messages[1].text == said


def test_words_under_an_unknown_type_are_not_dropped():
    history = [{"type": "human", "content": "Hi"}, {"type": "operator", "content": "I sent it."}]
    assert next(read_bytes(json.dumps(history).encode())).reason == "unknown role 'operator'"
