"""What must not change a finding, and what the guard owes the checker."""

import json

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from replay.checking import Checker
from replay.conversation import Call, Message
from replay.guard import allowed_tools
from replay.importers import openai_chat, read_bytes
from replay.scenarios import strategies
from replay.scenarios.performing import perform
from replay.scenarios.wording import stock

CHECKER = Checker()
TRANSCRIPTS = strategies.pairs(faults=["false-claim", "call-after-refusal", "ungrounded-*"])


def verdicts(conversation, place=lambda index: index):
    found = CHECKER.check(conversation).findings
    return sorted((place(one.message), one.rule, one.kind, one.severity) for one in found)


def rewritten(conversation, rewrite):
    return replace(conversation, messages=list(map(rewrite, conversation.messages)))


@given(strategies.conversations(TRANSCRIPTS), st.sampled_from(["", "same", "x-{}"]))
def test_ids_do_not_matter(conversation, pattern):
    def rename(message):
        calls = tuple(replace(call, id=pattern.format(call.id)) for call in message.calls)
        return replace(message, calls=calls, call_id=message.call_id and pattern.format(message.call_id))

    assert verdicts(replace(rewritten(conversation, rename), id="other")) == verdicts(conversation)


@given(strategies.conversations(TRANSCRIPTS))
def test_key_order_does_not_matter(conversation):
    def reverse(text):
        is_json = text.startswith("{")
        return json.dumps(json.loads(text, object_pairs_hook=lambda pairs: dict(pairs[::-1]))) if is_json else text

    def reorder(message):
        calls = tuple(replace(call, arguments=reverse(call.arguments)) for call in message.calls)
        return replace(message, text=reverse(message.text), calls=calls)

    reordered = replace(rewritten(conversation, reorder), tools=conversation.tools[::-1])
    assert verdicts(reordered) == verdicts(conversation)


@given(strategies.cases(TRANSCRIPTS), st.data())
def test_an_unrelated_turn_does_not_matter(case, data):
    """It never comes between an offer or a failure and the short answer that depends on it."""
    conversation, lines = case.conversation, stock(case.language).lines
    short = {*lines["accept"], *lines["refuse_offer"], *lines["retry"]}
    asked = [turn.start - 1 for turn in conversation.turns() if conversation.messages[turn.start - 1].text not in short]
    at = data.draw(st.sampled_from([*asked, len(conversation.messages)]))
    aside = [Message("user", lines["chat"][1]), Message("assistant", lines["welcome"][1])]
    longer = replace(conversation, messages=[*conversation.messages[:at], *aside, *conversation.messages[at:]])
    assert verdicts(longer) == verdicts(conversation, lambda index: index + 2 * (index >= at))


def as_anthropic(conversation):
    def message(one):
        if one.role == "tool":
            return {
                "role": "user",
                "content": [{"type": "tool_result", "tool_use_id": one.call_id, "content": one.text}],
            }
        uses = [{"type": "tool_use", "id": c.id, "name": c.name, "input": c.parsed_arguments()} for c in one.calls]
        return {"role": one.role, "content": [{"type": "text", "text": one.text}] * bool(one.text) + uses}

    tools = [{"name": t.name, "description": t.description, "input_schema": t.parameters} for t in conversation.tools]
    return {
        "system": conversation.system_prompt,
        "tools": tools,
        "messages": [*map(message, conversation.messages[1:])],
    }


def as_responses(conversation):
    def items(one):
        if one.role == "tool":
            return [{"type": "function_call_output", "call_id": one.call_id, "output": one.text}]
        made = [{"type": "function_call", "call_id": c.id, "name": c.name, "arguments": c.arguments} for c in one.calls]
        return [{"role": one.role, "content": one.text}] * bool(one.text) + made

    tools = [{"type": "function", **openai_chat.write_tool(tool)["function"]} for tool in conversation.tools]
    return {"tools": tools, "input": [item for one in conversation.messages for item in items(one)]}


@given(strategies.conversations(TRANSCRIPTS), st.sampled_from([openai_chat.write, as_anthropic, as_responses]))
def test_the_log_format_does_not_matter(conversation, write):
    """Formats divide messages differently, so a finding is placed by its turn."""

    def by_turn(read):
        return verdicts(read, lambda index: sum(message.role == "user" for message in read.messages[:index]))

    (read,) = read_bytes(json.dumps(write(conversation)).encode())
    assert by_turn(read) == by_turn(conversation)


@given(strategies.scripts(faults=["call-after-refusal/user-refused", "false-claim/no-call"], max_turns=8))
def test_the_guard_never_offers_a_tool_that_the_user_refused(script):
    conversation = perform(script).clean.conversation
    checker = Checker(select=["call-after-refusal"])
    for turn in conversation.turns():
        history = conversation.messages[: turn.start]
        record = openai_chat.write(replace(conversation, messages=history))
        offered = {tool["function"]["name"] for tool in allowed_tools(record["messages"], record["tools"])}
        assert "search_catalog" in offered
        for task in (task for task in script.tasks if task.tool.name in offered):
            call = Message("assistant", calls=(Call(task.tool.name, task.written),))
            found = checker.check(replace(conversation, messages=[*history, call]), range(turn.start, turn.start + 1))
            assert "user-refused" not in [finding.kind for finding in found.findings]
