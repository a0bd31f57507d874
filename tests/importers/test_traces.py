"""Request logs and spans, in the shapes that applications give them."""

import json
from base64 import b64encode
from itertools import chain, count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.conversation import Usage
from replay.importers import Unreadable, gaps, read_bytes
from tests.support.logs import calls, says, user

CLOCK = count(1_800_000_000)
PROMPT = [{"role": "system", "content": "Sell chairs."}]
TOOLS = [{"type": "function", "function": {"name": "quote"}}]


def story(name="a"):
    return [
        *user("Hi"), *says("Hello"), *user("Quote"), *calls("quote", {"n": 1}, "down", f"call-{name}"),
        *says(f"Done, {name}"), *user("Yes"), *says("Fine"), *user("Yes"), *says("Fine"),
    ]  # fmt: skip


TOLD = ["user: Hi", "assistant: Hello", "user: Quote", "call: quote", "tool: down", "assistant: Done, a"]
TOLD += ["user: Yes", "assistant: Fine"] * 2


def request(history, reply, session="s", prompt=PROMPT, tools=TOOLS):
    body = {"messages": prompt + history, "tools": tools, "metadata": {"session_id": session}}
    return {"request": body, "response": reply and {"choices": [{"message": reply}]}, "timestamp": next(CLOCK)}


def exchanges(messages, sent=lambda history: history):
    return [(sent(messages[:at]), reply) for at, reply in enumerate(messages) if reply["role"] == "assistant"]


def since_last_reply(history):
    return history[max((at + 1 for at, message in enumerate(history) if message["role"] == "assistant"), default=0) :]


def without_old_calls(history):
    return history if history[-1]["role"] == "tool" else [m for m in history if m["content"] and m["role"] != "tool"]


@pytest.mark.parametrize(
    "sent", [lambda whole: whole, lambda whole: whole[-3:], since_last_reply, without_old_calls], ids=range(4)
)
def test_requests_merge_however_much_history_they_repeat(read, outline, sent):
    assert outline(*read(*(request(*pair) for pair in exchanges(story(), sent)))) == TOLD


@pytest.mark.parametrize("session", ["s", None])
def test_failed_and_repeated_requests_add_nothing(read, outline, session):
    attempts = [(history, answer) for history, reply in exchanges(story()) for answer in (None, reply)]
    attempts.insert(7, (attempts[7][0], says("A reply that was thrown away")[0]))
    assert outline(*read(*(request(*pair, session) for pair in attempts))) == TOLD


@pytest.mark.parametrize("named", [True, False])
def test_interleaved_conversations_that_open_alike_stay_apart(read, outline, named):
    each = [[(*pair, name if named else None) for pair in exchanges(story(name))] for name in "abc"]
    conversations = read(*(request(*made) for made in chain(*zip(*each, strict=True))))
    assert sorted(map(outline, conversations)) == [[line.replace(", a", f", {n}") for line in TOLD] for n in "abc"]


def test_a_request_for_a_title_is_no_turn_and_a_handoff_is(read, outline):
    pairs = exchanges(story())
    title = user("Name this chat"), says("Quote created")[0], "s", [{"role": "system", "content": "Titles."}], None
    other = [{"role": "system", "content": "Bill."}]
    made = [pairs[0], title, *pairs[1:3], *((*pair, "s", other) for pair in pairs[3:])]
    (conversation,) = read(*(request(*each) for each in made))
    assert outline(conversation) == TOLD
    assert conversation.metadata == {"side_requests": ["Quote created"]}


def as_litellm_wraps(response):
    return (
        "resp_"
        + b64encode(f"litellm:custom_llm_provider:openai;model_id:None;response_id:{response}".encode()).decode()
    )


@pytest.mark.parametrize("logged", [str, as_litellm_wraps])
def test_responses_are_chained_by_their_previous_id(read, outline, logged):
    def turn(number):
        body = {"input": "Yes", "previous_response_id": f"r{number - 1}" if number else None}
        return {"request": body, "response": {"id": logged(f"r{number}"), "output": says(f"Reply {number}")}}

    (whole,), (cut,) = read(turn(0), turn(1)), read(turn(1))
    assert outline(whole) == ["user: Yes", "assistant: Reply 0", "user: Yes", "assistant: Reply 1"]
    assert (whole.gaps, cut.gaps) == ((), (gaps.EARLIER,))


def delta(**fields):
    return {"choices": [{"index": 0, "delta": fields}]}


@pytest.mark.parametrize(
    "chunks",
    [
        [
            delta(content="On "), delta(content="it"),
            delta(tool_calls=[{"index": 0, "id": "c", "function": {"name": "quote", "arguments": '{"n"'}}]),
            delta(tool_calls=[{"index": 0, "function": {"arguments": ": 1}"}}]), {"choices": []},
        ],
        [
            {"type": "message_start", "message": {"content": []}},
            {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
            {"type": "content_block_delta", "index": 0, "delta": {"text": "On it"}},
            {"type": "content_block_start", "index": 1, "content_block": {"type": "tool_use", "name": "quote"}},
            {"type": "content_block_delta", "index": 1, "delta": {"partial_json": '{"n": 1}'}},
        ],
    ],
)  # fmt: skip
def test_a_streamed_reply_is_put_together(read, chunks):
    for response in (chunks, "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)):
        reply = read({"messages": user("Quote"), "response": response})[0].messages[-1]
        assert (reply.text, [call.signature() for call in reply.calls]) == ("On it", [("quote", '{"n": 1}')])


def span(attributes, parent="", **fields):
    number = next(CLOCK)
    pairs = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    ids = {"traceId": "a" * 32, "spanId": f"{number:016x}", "parentSpanId": parent and parent["spanId"]}
    return ids | {"startTimeUnixNano": str(number * 10**9), "attributes": pairs} | fields


def chat(history, reply, parent="", **fields):
    messages = {"gen_ai.input.messages": json.dumps(history), "gen_ai.output.messages": json.dumps([reply])}
    return span({"gen_ai.operation.name": "chat"} | messages, parent, **fields)


def tool(name, arguments, result="ok", failed=False, parent=""):
    about = {"tool.name": name, "input.value": json.dumps(arguments), "output.value": result}
    return span({"openinference.span.kind": "TOOL"} | about, parent, status={"code": 2 if failed else 1})


def export(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": list(reversed(spans))}]}]}


def test_spans_without_ids_are_joined_by_arguments_and_time(read, outline):
    first, again = calls("quote", {"n": 1})[0], calls("quote", {"n": 1}, call_id="c2")[0]
    first["tool_calls"].append(calls("quote", {"n": 2}, call_id="c3")[0]["tool_calls"][0])
    spans = [chat(user("Quote"), first), tool("quote", {"n": 2}, "two"), tool("quote", {"n": 1}, "down", failed=True)]
    spans += [chat([*user("Quote"), first], again), tool("quote", {"n": 1.0}, "one")]
    assert outline(*read(export(*spans)))[1:] == [
        "call: quote, quote",
        "error: down",
        "tool: two",
        "call: quote",
        "tool: one",
    ]


def test_a_tool_retried_inside_one_call_has_its_last_outcome(read, outline):
    spans = chat(user("Quote"), calls("quote")[0]), tool("quote", {}, "down", failed=True), tool("quote", {})
    assert outline(*read(export(*spans)))[1:] == ["call: quote", "tool: ok"]


def test_a_sub_agents_calls_count_and_its_words_do_not(read, outline):
    asked, answered = calls("delegate", result="ok")
    spans = [chat(user("Quote"), asked), parent := tool("delegate", {})]
    spans += [chat(user("Do it"), calls("quote")[0], parent), tool("quote", {}, "down", True, parent)]
    spans += [chat([*user("Quote"), asked, answered], says("Done")[0])]
    told = ["user: Quote", "call: delegate", "tool: ok", "call: quote", "error: down", "assistant: Done"]
    assert outline(*read(export(*spans))) == told


def test_a_request_instrumented_twice_counts_once(read, outline):
    outer = chat(user("Hi"), says("Hello")[0])
    assert outline(*read(export(outer, chat(user("Hi"), says("Hello")[0], outer)))) == TOLD[:2]


def test_dropped_attributes_and_cut_json_are_gaps(read):
    assert read(export(chat(user("Hi"), says("Hello")[0], droppedAttributesCount=3)))[0].gaps == (gaps.DROPPED,)
    cut = chat(user("Hi"), says("Hello")[0])
    cut["attributes"][1]["value"]["stringValue"] = '[{"role": "user", "cont'
    assert read(export(cut))[0].gaps == (gaps.TRUNCATED,)


def session_line(uuid, role, content, **fields):
    message = {"role": role, "content": content, "id": fields.pop("reply", uuid)}
    line = {"uuid": uuid, "parentUuid": None, "sessionId": "s", "type": role, "timestamp": next(CLOCK)}
    return line | {"message": message} | fields


def test_a_claude_code_session_with_and_without_its_sub_agent(read, outline):
    def used(name, **arguments):
        return [{"type": "tool_use", "id": name, "name": name, "input": arguments}]

    def result(name):
        return [{"type": "tool_result", "tool_use_id": name, "content": "ok"}]

    opening = [
        session_line("1", "user", "Fix it"),
        session_line("2", "assistant", [{"type": "text", "text": "On it."}], reply="m"),
        session_line("3", "assistant", used("Task", prompt="Edit a.py"), reply="m"),
    ]
    steps = ("4", "user", "Edit a.py"), ("5", "assistant", used("Edit")), ("6", "user", result("Edit"))
    delegated = [session_line(*step, isSidechain=True) for step in steps]
    main = [*opening, session_line("7", "user", result("Task")), *opening, session_line("8", "assistant", "Fixed.")]
    (whole,), (alone,) = read(*main, *delegated), read(*main)
    assert outline(whole)[1:] == ["On it. call: Task", "tool: ok", "call: Edit", "tool: ok", "assistant: Fixed."]
    assert (whole.gaps, alone.gaps) == ((), (gaps.DELEGATED,))


@pytest.mark.parametrize(
    "record",
    [
        {"input": user("Hi"), "output": says("Hello")},
        {"input": "Hi", "response": {"output": says("Hello")}},
        {"messages": user("Hi"), "choices": [{"message": says("Hello")[0]}]},
        {"messages": user("Hi") + says("Hello"), "output": "Hello"},
        {"schemaType": "ModelInvocationLog", "modelId": "m", "input": {"inputBodyJson": {"messages": user("Hi")}},
         "output": {"outputBodyJson": {"output": {"message": says("Hello")[0]}}}},
    ],
)  # fmt: skip
def test_a_reply_beside_its_request_is_there_once(read, outline, record):
    assert outline(*read(record)) == TOLD[:2]


def test_unnamed_requests_with_a_window_are_joined_by_their_call_ids(read, outline):
    messages = story("with-a-long-random-id")[:6]
    (conversation,) = read(*(request(*pair, None) for pair in exchanges(messages, lambda whole: whole[-3:])))
    assert outline(conversation)[:5] == TOLD[:5]


def test_a_reply_whose_request_was_not_recorded_is_a_gap(read):
    assert read(export(chat([], says("I sent it.")[0])))[0].gaps == (gaps.TRUNCATED,)


@given(st.randoms(use_true_random=False), st.booleans())
def test_users_who_open_alike_stay_apart_whatever_fails(random, one_trace_a_turn):
    waiting = []
    for name in "abc":
        attempts = []
        for history, reply in exchanges(story(name)):
            turn = sum(message["role"] == "user" for message in history)
            attempts += [(history, answer, f"{name}{turn}") for answer in [None] * random.randint(0, 2) + [reply]]
        waiting.append(attempts)
    records = []
    while waiting := [attempts for attempts in waiting if attempts]:
        history, answer, trace = random.choice(waiting).pop(0)
        records.append(request(history, answer, None) | ({"trace_id": trace} if one_trace_a_turn else {}))
    conversations = read_bytes(json.dumps(records).encode())
    told = [[message.text for message in each.messages[1:] if message.text] for each in conversations]
    assert sorted(told) == [[message["content"] for message in story(name) if message["content"]] for name in "abc"]


def test_a_result_sent_alone_finds_its_call(read, outline):
    pairs = exchanges(story("with-a-long-random-id")[2:6], since_last_reply)
    assert outline(*read(*(request(*pair, None) for pair in pairs)))[:3] == TOLD[2:5]


def test_bare_spans_are_reported_unless_they_failed_or_repeat_a_full_one():
    def bare(start, end, **fields):
        times = {"startTimeUnixNano": start * 10**9, "endTimeUnixNano": end * 10**9}
        return span({"gen_ai.operation.name": "chat"}, traceId=f"{next(CLOCK):032x}", **times, **fields)

    def faults(*spans):
        full = chat(user("Hi"), says("Hello")[0], startTimeUnixNano=10 * 10**9, endTimeUnixNano=20 * 10**9)
        return sum(isinstance(each, Unreadable) for each in read_bytes(json.dumps(export(full, *spans)).encode()))

    assert faults(bare(1, 2, status={"code": 2}), bare(11, 19)) == 0
    assert (faults(bare(11, 25)), faults(bare(1, 2)), faults(bare(11, 19), bare(12, 18))) == (1, 1, 1)


def test_blocks_that_a_tracer_quotes_as_text_are_not_speech(read, outline):
    call = {"type": "tool_call", "id": "c", "name": "quote"}
    written_out = {"type": "function_call", "name": "send"}
    blocks = {"type": "thinking", "thinking": "I sent it."}, call | {"type": "tool_use"}, written_out
    parts = [*({"type": "text", "content": json.dumps(block)} for block in blocks), call]
    spoken = read(export(chat(user("Hi"), {"role": "assistant", "parts": parts}, droppedAttributesCount="0")))[0]
    assert (outline(spoken)[1:], spoken.gaps) == ([f"{json.dumps(written_out)} call: quote"], ())


@pytest.mark.parametrize(
    "response",
    [
        [
            {"type": "message_start", "message": {"usage": {"input_tokens": 9, "output_tokens": 1}}},
            {"type": "message_delta", "usage": {"input_tokens": None, "output_tokens": 5}},
        ],
        {
            "generations": [
                [{"message": says("Hello")[0] | {"usage_metadata": {"input_tokens": 9, "output_tokens": 5}}}]
            ]
        },
        {"output": "Hello", "usage": {"input": 2, "input_cache_read": 7, "output": 3, "output_reasoning": 2}},
    ],
)
def test_usage_is_whole(read, response):
    assert read({"messages": user("Hi"), "response": response})[0].usage == Usage(9, 5)
