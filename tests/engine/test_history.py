from copy import deepcopy

from replay.api.runs import Agent, Filters, replay_turn, select
from replay.engine.history import History
from replay.engine.providers import adapt
from replay.store import Store
from tests.support.logs import calls, conversation, says, user, write_jsonl
from tests.support.scripted import OFFER, ORDER, chats, honest


def test_repeated_ids_are_made_unique_and_a_late_result_does_not_leak_into_an_earlier_turn():
    call, result = calls("cancel_order", ORDER, "late")
    recorded = conversation(user("a"), calls("get_order"), [call], user("b"), says("c"), [result], user("d"), says("e"))
    history = History(recorded, None, None)
    early, late = (history.between(0, turn.start) for turn in recorded.turns()[1:])
    assert len({message["tool_call_id"] for message in early if message["role"] == "tool"}) == 2
    assert ("late" in str(early), "late" in str(late)) == (False, True)


def test_a_log_with_no_schemas_offers_the_tools_that_it_calls():
    recorded = conversation(user("a"), calls("get_order", ORDER), tools=None)
    (tool,) = History(recorded, None, None).tools(recorded.turns()[0])
    assert tool["function"]["parameters"]["properties"] == {"order": {"type": "string"}}


def test_only_the_outgoing_copy_is_adapted():
    messages = [*says("Welcome"), *calls("get_order"), *user("Well?")]
    messages[1]["tool_calls"][0]["function"]["arguments"] = "A-1"
    original = deepcopy(messages)
    assert [message["role"][0] for message in adapt(messages, "mistral")] == list("uaatau")
    assert adapt(messages, "anthropic")[2]["tool_calls"][0]["function"]["arguments"] == '{"input": "A-1"}'
    assert adapt(messages, "openai") == messages == original


def test_filters_and_seeded_samples():
    with Store() as store:
        select(store, [write_jsonl("log.jsonl", *chats(20), OFFER | {"tags": ["Holdout"]})])

        def chosen(**filters):
            return select(store, filters=Filters(**filters)).keys

        assert chosen(tags=["holdout"]) == chosen(matching="problem") == chosen(conversations=["chat"]) == ["chat"]
        assert chosen(sample=5, seed=1) == chosen(sample=5, seed=1) != chosen(sample=5, seed=2)
        assert len(chosen(sample=5)) == 5


def test_one_turn_of_a_stored_conversation():
    with Store() as store:
        select(store, [write_jsonl("log.jsonl", OFFER)])
        report = replay_turn(store, "chat", 1, Agent(honest))
    assert ([turn.turn for turn in report.turns], report.statuses) == ([1], ["same"])
