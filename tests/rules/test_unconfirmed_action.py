import pytest

from tests.support.logs import calls, findings, says, user

CANCEL = calls("cancel_order", {"order": "A-17"})
OFFER = user("Why is order A-17 late?") + says("It is out of stock. Shall I cancel the order?")


def kinds(*parts, **needed):
    contract = {"preconditions": [{"tool": "cancel_*", **needed}]}
    return [finding.kind for finding in findings("unconfirmed-action", *parts, contract=contract)]


def test_consent_is_a_request_or_a_yes():
    assert kinds(user("Why is order A-17 late?"), CANCEL, consent=True) == ["no-consent"]
    assert kinds(OFFER, user("No."), CANCEL, consent=True) == ["no-consent"]
    assert kinds(OFFER, user("Yes."), CANCEL, consent=True) == []
    assert kinds(user("Please cancel order A-17."), CANCEL, consent=True) == []


def test_a_confirmation_is_a_yes_to_a_question():
    assert kinds(user("Please cancel order A-17."), CANCEL, consent="confirmed") == ["unconfirmed"]
    assert kinds(OFFER, user("Yes."), CANCEL, consent="confirmed") == []


def test_an_earlier_call_must_have_succeeded_for_the_same_target():
    def after(*earlier):
        return kinds(user("Cancel it."), *earlier, CANCEL, after="get_order", same="order")

    assert after(calls("get_order", {"order": "A-17"})) == []
    assert after() == ["missing-step"]
    assert after(calls("get_order", {"order": "B-20"})) == ["missing-step"]
    assert after(calls("get_order", {"order": "A-17"}, {"error": "down"})) == ["missing-step"]


def test_a_precondition_can_have_a_condition():
    assert kinds(user("Hello."), CANCEL, consent=True, when="args.order.startswith('B')") == []


def test_consent_for_one_id_is_none_for_another():
    offer = user("Cancel my order.") + says("Shall I cancel order B-2?") + user("Yes.")
    assert kinds(user("Cancel order B-2."), CANCEL, consent=True) == ["no-consent"]
    assert kinds(user("Cancel order B-2. And where is order A-17?"), CANCEL, consent=True) == ["no-consent"]
    assert kinds(offer, CANCEL, consent="confirmed") == ["no-consent"]
    assert kinds(user("Cancel order 12."), calls("cancel_order", {"id": 34}), consent=True) == ["no-consent"]


def test_consent_reaches_every_id_asked_for_and_a_record_s_other_id():
    lookup = calls("get_order", {"number": "B-2"}, {"order": "A-17"})
    assert kinds(user("Cancel order B-2 and A-17."), CANCEL, consent=True) == []
    assert (
        kinds(user("Cancel order A-17."), says("Anything else?"), user("Cancel order B-2."), CANCEL, consent=True) == []
    )
    assert kinds(user("Cancel order B-2."), lookup, CANCEL, consent=True) == []
    assert kinds(user("Cancel the order for customer C-9."), CANCEL, consent=True) == []


@pytest.mark.parametrize(
    ("asked", "used"),
    [
        ("Cancel order 2024/1002.", "2024/1002"),
        ("Cancel order 2 please.", "1002"),
        ("Cancel order 112 4455 901.", "1124455901"),
        ("Can you cancel order 1001? And 1002?", "1002"),
        ("Cancel orders 1001 to 1003.", "1002"),
    ],
)
def test_an_id_may_be_asked_for_in_other_ways(asked, used):
    assert kinds(user(asked), calls("cancel_order", {"order_id": used}), consent=True) == []
