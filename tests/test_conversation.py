from replay.conversation import Call, Message, exchanges
from tests.support.logs import conversation, says, user


def ask(*ids):
    return Message("assistant", calls=tuple(Call("tool", id=call_id) for call_id in ids))


def result(call_id=""):
    return Message("tool", call_id=call_id)


def results_of(*messages):
    return [exchange.result for exchange in exchanges(messages)]


def test_results_out_of_order_pair_by_id():
    assert results_of(ask("a", "b"), result("b"), result("a")) == [2, 1]


def test_missing_and_repeated_ids_pair_in_order():
    assert results_of(ask("", ""), result(), result(), ask("a", "a"), result("a"), result("a")) == [1, 2, 4, 5]


def test_an_unanswered_call_does_not_take_a_later_calls_result():
    assert results_of(ask("a"), Message("user", "again"), ask("a"), result("a")) == [None, 3]


def test_a_turn_needs_an_answer():
    turns = conversation(says("Hello"), user("a"), user("b"), says("c"), user("bye")).turns()
    assert [(turn.number, turn.start, turn.end) for turn in turns] == [(0, 3, 4)]
