import pytest

from replay.checking import Checker
from replay.contract import Contract
from replay.errors import ReplayError
from tests.support.logs import calls, conversation, findings, user

CAP = {"forbidden": [{"tool": "create_*", "when": "args.discount > 15", "reason": "a manager must approve"}]}


def kinds(*parts, **options):
    return [finding.kind for finding in findings("forbidden-tool", user("Hello"), *parts, **options)]


def test_a_tool_that_was_not_on_offer_is_a_fault_even_if_the_call_fails():
    assert kinds(calls("refund_order", result="Error: unknown tool")) == ["not-offered"]
    assert kinds(calls("get_order")) == []


def test_a_log_with_no_tool_list_gives_no_observation():
    checked = Checker(select=["forbidden-tool"]).check(conversation(user("Hi"), calls("anything"), tools=None))
    assert checked.rules["forbidden-tool"].observations == 0


def test_the_tools_of_the_request_outrank_those_of_the_conversation():
    chat = conversation(user("Hi"), calls("send_email"), calls("added_later"))
    chat.messages[1].offered, chat.messages[3].offered = ("get_order",), ("added_later",)
    assert [finding.message for finding in Checker(select=["forbidden-tool"]).check(chat).findings] == [1]


def test_the_contract_forbids_always_or_under_a_condition():
    assert kinds(calls("cancel_order"), contract={"forbidden": [{"tool": "cancel_order"}]}) == ["forbidden"]
    assert kinds(calls("create_quote", {"discount": 20}), contract=CAP) == ["forbidden"]
    assert kinds(calls("create_quote", {"discount": 15}), contract=CAP) == []


def test_a_condition_can_read_earlier_results():
    when = "any(c.result.status == 'shipped' for c in calls if c.tool == 'get_order')"
    contract = {"forbidden": [{"tool": "cancel_order", "when": when}]}
    shipped, cancel = calls("get_order", result={"status": "shipped"}), calls("cancel_order")
    assert kinds(shipped, cancel, contract=contract) == ["forbidden"]
    assert kinds(cancel, shipped, contract=contract) == []


def test_a_condition_that_cannot_be_decided_leaves_the_conversation_unchecked():
    checked = Checker(Contract.from_data(CAP), ["forbidden-tool"]).check(
        conversation(user("Hi"), calls("create_quote"))
    )
    assert not checked.findings
    assert "args.discount is missing" in checked.unchecked


def test_a_condition_cannot_read_a_result_that_does_not_exist_yet():
    with pytest.raises(ReplayError, match="unknown name 'result'"):
        Contract.from_data({"forbidden": [{"tool": "x", "when": "result.ok"}]})
