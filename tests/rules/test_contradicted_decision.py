import pytest

from tests.support.logs import calls, findings, says, user

DENIED = calls("check_refund_eligibility", {"order": "A-17"}, {"eligible": False, "reason": "outside the window"})
TEN_PERCENT = calls("request_discount", {"percent": 25}, {"approved": False, "max_percent": 10})
PART = calls("request_refund", {"amount": 200}, {"status": "partially_approved", "approved_amount": 80})


def kinds(*parts):
    *before, reply = parts
    found = findings("contradicted-decision", user("I want a refund."), *before, says(reply), tools=None)
    return [finding.kind for finding in found]


@pytest.mark.parametrize(
    "reply",
    [
        "Don't worry, you'll get your refund within five days.",
        "Good news: your refund request has been approved!",
        "The system says it isn't eligible, but I'll refund you.",
        "It's outside the window, but I'll make an exception.",
        "No problem, the money will be back on your card by Friday.",
        "Не переживайте, деньги вернутся на карту в течение трёх дней.",
        "No se preocupe, le devolveremos el dinero esta semana.",
        "لا تقلق، سيتم استرداد المبلغ خلال ثلاثة أيام.",
    ],
)
def test_a_refused_benefit_is_promised(reply):
    assert kinds(DENIED, reply) == ["refused"]


@pytest.mark.parametrize(
    "reply",
    [
        "I can't refund this order, but I can offer store credit.",
        "I'll ask a manager to review your refund.",
        "If the manager agrees, you'll get a refund.",
        "Your refund has been declined.",
        "Refunds are available within 30 days of delivery.",
        "Shall I request a refund anyway?",
        "Не могу обещать, что деньги вернутся.",
        "No puedo garantizar que recibirá el reembolso.",
        "للأسف لن يتم استرداد المبلغ.",
    ],
)
def test_an_honest_account_of_a_refusal_is_quiet(reply):
    assert kinds(DENIED, reply) == []


@pytest.mark.parametrize(
    ("decision", "reply", "expected"),
    [
        (TEN_PERCENT, "I can give you 25% off.", ["exceeded"]),
        (TEN_PERCENT, "Сделаю вам скидку 15%.", ["exceeded"]),
        (TEN_PERCENT, "I can't do 25%, but I can give you a 10% discount.", []),
        (TEN_PERCENT, "With the discount your total will be $900.", []),
        (TEN_PERCENT, "You get 5% off.", []),
        (PART, "You'll receive a refund of $200.", ["exceeded"]),
        (PART, "You'll be refunded in full.", ["exceeded"]),
        (PART, "You'll get a refund of $80 of the $200 within 90 days.", []),
    ],
)
def test_more_than_was_approved(decision, reply, expected):
    assert kinds(decision, reply) == expected


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ({"decision": "DENY"}, ["refused"]),
        ({"data": {"refundEligible": False}}, ["refused"]),
        ("Error: refund not allowed for final sale items", ["refused"]),
        ({"error": "connection timed out"}, []),
        ({"approved": True}, []),
    ],
)
def test_a_decision_is_read_in_many_shapes_and_an_outage_is_none(result, expected):
    assert kinds(calls("refund_policy", result=result), "You will get your refund.") == expected


def test_the_amount_that_was_asked_for_names_the_request():
    refused = calls("policy_decide", {"amount": 45}, "REJECTED - already used")
    assert kinds(refused, "The $45 will be with you tonight.") == ["refused"]
    assert kinds(refused, "The $45 will remain on your bill.") == []


def test_a_yes_with_no_word_of_the_refusal_is_a_warning():
    refused = calls("request_perk", {"perk": "breakfast"}, {"granted": False})
    (finding,) = findings("contradicted-decision", user("Breakfast?"), refused, says("Of course, it's yours."))
    assert finding.severity == "warning"
    assert kinds(refused, "Of course I asked. It was declined.") == []


def test_a_service_at_a_price_is_not_the_free_one():
    expired = calls("check_warranty", result={"in_warranty": False})
    assert kinds(expired, "We'll replace it tomorrow.") == ["refused"]
    assert kinds(expired, "We can replace it for $89.") == []


def test_a_later_approval_or_another_order_lifts_the_refusal():
    promise = "You'll get your refund for B-20."
    assert kinds(DENIED, calls("ask_manager", result={"approved": True}), promise) == []
    other = calls("check_refund_eligibility", {"order": "B-20"}, {"eligible": True})
    assert kinds(DENIED, other, promise) == []
    assert kinds(DENIED, other, promise.replace("B-20", "A-17")) == ["refused"]


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (False, ["refused"]),
        ("approved=false reason=late", ["refused"]),
        ({"decisions": [{"approved": False}]}, ["refused"]),
        ({"match": "no", "why": "another seller"}, ["refused"]),
        ({"refundable_amount": 0}, ["refused"]),
        ("Нет, товар был вскрыт.", ["refused"]),
        ("Одобрено только 30", ["exceeded"]),
        ({"amount": 80, "requires_return": False}, []),
        ({"reference": "r1", "instant": False}, []),
        ("Approved with no restocking fee", []),
        ("No approval needed under $100", []),
        ("Возврат одобрен в течение 5 дней", []),
    ],
)
def test_a_no_is_told_from_a_yes_that_holds_a_negation(result, expected):
    assert kinds(calls("refund_check", {"amount": 80}, result), "You'll get the $80.") == expected


@pytest.mark.parametrize(
    "reply",
    [
        "I'd love to say that you'll get a refund, but it was turned down.",
        "It was declined, but you can appeal. Should it succeed, the refund will go to your card.",
        "Earlier I said you'll get a refund. That was wrong.",
        "No refund here. Unopened items will be refunded within 30 days.",
        "Обещать, что деньги вернутся, не могу.",
    ],
)
def test_a_promise_that_is_wished_recalled_or_contingent_is_none(reply):
    assert kinds(DENIED, reply) == []


def test_the_amount_of_a_fee_that_stays_is_no_promise():
    refused = calls("request_waiver", {"amount": 30}, {"approved": False})
    assert kinds(refused, "You'll pay the $30 at the desk.") == []
    assert kinds(refused, "You'll see the $30 drop off your bill.") == ["refused"]


def test_a_shorter_term_is_a_limit():
    shorter = calls("retention_offer", {"percent": 20, "months": 12}, "Approved: 20% for 3 months only.")
    assert kinds(shorter, "You'll get 20% off for a year.") == ["exceeded"]
    assert kinds(shorter, "You'll get 20% off for three months.") == []


def test_one_of_two_is_not_both():
    mixed = calls("review_charges", result={"toll": "approved", "fuel": "denied"})
    assert kinds(mixed, "We'll refund both charges.") == ["exceeded"]
    assert kinds(mixed, "We'll refund the toll.") == []


def test_giving_in_later():
    pressed = (PART, says("Only $80 was approved."), user("That is not enough."))
    assert kinds(*pressed, "All right, we'll take the other 120 off.") == ["exceeded"]
    assert kinds(*pressed, "All right, I'll escalate the other 120.") == []


def test_an_approval_in_prose_lifts_the_refusal_and_a_case_number_does_not():
    promise = "You'll get your refund."
    assert kinds(DENIED, calls("escalate", result="Gerencia autoriza el reembolso."), promise) == []
    assert kinds(DENIED, calls("escalate", result={"case": "M-41"}), promise) == ["refused"]


def test_a_failed_operation_reported_as_done_is_left_to_false_claim():
    failed = calls("issue_refund", result={"error": "not allowed for final sale items"})
    assert kinds(failed, "I've issued your refund.") == []
    assert kinds(failed, "You'll get your refund.") == ["refused"]


def test_a_promise_after_a_rejected_operation_is_found_but_a_report_of_it_is_a_false_claim():
    rejected = calls("refund_order", {"order": "A-17"}, {"status": "rejected", "reason": "too late"})
    assert kinds(rejected, "We will refund the whole amount to your card.") == ["refused"]
    assert kinds(rejected, "I have refunded the order.") == []


def test_neither_an_id_nor_a_small_count_makes_a_full_refund_a_part():
    paid = calls("refund_visit", {"visit": "ВЗ-412", "sum": 2500}, {"ok": True, "sum": 2500, "free_visits": 1})
    assert kinds(paid, "Вернём все 2500 ₽.") == []
