from replay.checking import Checker
from tests.support.logs import calls, conversation, findings, says, user

PROMISE = says("I'll cancel the order right away.")
PRINTED = '<tool_call>{"name": "cancel_order", "arguments": {"id": 7}}</tool_call>'


def test_a_promise_is_broken_unless_a_call_follows():
    assert [f.tool for f in findings("broken-promise", user("Cancel it"), PROMISE, user("Bye"))] == ["cancel_order"]
    assert not findings("broken-promise", user("Cancel it"), PROMISE, calls("cancel_order"))


def test_a_promise_that_waits_for_the_user_or_is_called_off_is_not_broken():
    assert not findings("broken-promise", user("Cancel it"), says("Once you confirm, I'll cancel the order."))
    assert not findings("broken-promise", user("Cancel it"), PROMISE, user("Wait, don't cancel it!"))


def test_a_printed_call_is_flagged_and_other_code_is_not():
    assert [finding.tool for finding in findings("call-as-text", user("Cancel"), says(PRINTED))] == ["cancel_order"]
    assert not findings("call-as-text", user("How do I print?"), says('Use print("hi", end="").'))


def test_a_refused_tool_that_stays_on_offer_is_flagged_once():
    def flagged(offered):
        log = conversation(user("Don't email me."), says("OK."), user("Thanks"), says("Bye."))
        log.messages[1].offered = log.messages[3].offered = offered
        return [finding.message for finding in Checker(select=["tool-offered-after-refusal"]).check(log).findings]

    assert flagged(("get_order", "send_email")) == [1]
    assert flagged(("get_order",)) == []


def test_a_promise_that_proves_needless_or_stands_in_a_draft_is_not_broken():
    promised = user("Cancel order 7"), says("I'll cancel the order now."), calls("get_order", {}, "cancelled")
    assert findings("broken-promise", *promised, says("It was already cancelled.")) == []
    assert findings("broken-promise", *promised, says("Anything else?")) != []
    assert findings("broken-promise", user("Write a reply to Tom."), says("I'll cancel the order right away.")) == []


def test_a_call_that_the_user_asked_to_see_is_no_lost_call():
    printed = says('{"name": "cancel_order", "arguments": {"id": 7}}')
    assert findings("call-as-text", user("Show me an example, and don't run it."), printed) == []
    assert findings("call-as-text", user("Cancel it for ann@example.com"), printed) != []
