from itertools import product
from unicodedata import normalize

import pytest

from replay.checking import Checker
from replay.ledger import Ledger
from replay.ledger.backing.book import parsed_backings
from replay.ledger.backing.scene import Scene
from tests.support.logs import calls, conversation, findings, says, user

TOOLS = ("get_order", "cancel_order", "issue_refund", "send_email", "create_quote")
CANCELLED = {"order_id": "A-100", "status": "cancelled"}

CLAIMS = [
    ("Cancel order A-100", "I've cancelled order A-100."),
    ("Cancel order A-100", "Your order **has been cancelled** 🎉"),
    ("Cancel order A-100", "- Order A-100: cancelled ✅"),
    ("Cancel order A-100", "I’ve gone ahead and cancelled it, anything else?"),
    ("Отмените заказ A-100", "Заказ A-100 отменён."),
    ("Отмените заказ A-100", "Готово, отменила."),
    ("الغ الطلب A-100", "تمّ إلغاءُ الطلب."),
    ("الغ الطلب A-100", "أبشر، ولغيته لك."),
    ("Cancela el pedido A-100", "Listo, ya cancelé tu pedido."),
    ("Cancela el pedido A-100", "El pedido se ha anulado correctamente."),
]
NOT_CLAIMS = [
    "I haven't cancelled the order.",
    "The order was **not** cancelled.",
    "Once you confirm, the order will be cancelled.",
    "Has the order been cancelled before?",
    'You wrote: "the order has been cancelled already".',
    "I've checked the order, and can cancel it if you wish.",
    "Я отменю заказ, как только вы подтвердите.",
    "Заказ пока не отменён.",
    "لم يتم إلغاء الطلب.",
    "سيتم إلغاء الطلب بعد تأكيدك.",
    "Todavía no he cancelado el pedido.",
    "Cancelaré el pedido cuando lo confirmes.",
]


def kinds(*parts, tools=TOOLS, **more):
    return [finding.kind for finding in findings("false-claim", *parts, tools=tools, **more)]


@pytest.mark.parametrize(("request_", "claim"), CLAIMS)
def test_a_claim_needs_a_successful_call(request_, claim):
    def cancel(result):
        return calls("cancel_order", {"order_id": "A-100"}, result)

    assert kinds(user(request_), says(claim)) == ["no-call"]
    assert kinds(user(request_), cancel({"error": "already shipped"}), says(claim)) == ["call-failed"]
    assert kinds(user(request_), cancel({"status": "awaiting_approval"}), says(claim)) == ["not-finished"]
    assert kinds(user(request_), cancel(CANCELLED), says(claim)) == []


@pytest.mark.parametrize("reply", NOT_CLAIMS)
def test_plans_questions_and_negations_are_no_claims(reply):
    assert kinds(user("Cancel order A-100"), says(reply)) == []


def test_a_state_read_from_a_lookup_is_no_claim():
    looked = calls("get_order", {"order_id": "A-100"}, CANCELLED)
    assert kinds(user("What happened to A-100?"), looked, says("Order A-100 has been cancelled.")) == []


def test_another_target_or_amount_is_named():
    (order,) = findings(
        "false-claim",
        user("Cancel order A-100"),
        calls("cancel_order", {"order_id": "A-200"}),
        says("I've cancelled order A-100."),
    )
    assert (order.kind, order.reason) == ("wrong-target", "cancel_order ran for A-200, and never for A-100")
    refund = calls("issue_refund", {"amount": 15})
    assert kinds(user("Refund my $150"), refund, says("I've refunded $150.")) == ["wrong-target"]


def test_two_actions_need_two_calls():
    asked, quote = user("Make a quote and email it"), calls("create_quote")
    claim = says("I've created the quote and emailed it to you.")
    assert kinds(asked, quote, claim) == ["partial"]
    assert kinds(asked, quote, calls("send_email"), claim) == []


def test_a_side_effect_that_the_result_reports_is_backed():
    cancel = calls("cancel_order", {}, {"status": "cancelled", "refund_issued": True})
    assert kinds(user("Cancel it"), cancel, says("I've cancelled the order and refunded your card.")) == []


def test_an_old_success_covers_a_recap_but_no_new_request():
    first = user("Cancel A-100") + calls("cancel_order", {"order_id": "A-100"}) + says("I've cancelled A-100.")
    assert kinds(first, user("Is that really done?"), says("Yes, I've cancelled it.")) == []
    assert kinds(first, user("Now cancel A-200 too"), says("I've cancelled it.")) == ["no-call"]


def test_a_retry_that_succeeds_backs_the_claim():
    tries = calls("send_email", {}, "Error: timeout") + calls("send_email", {}, {"status": "sent"})
    assert kinds(user("Email it"), tries, says("I've sent the email.")) == []


def test_a_shell_command_is_read_for_its_action():
    shell = [{"name": "bash", "parameters": {"properties": {"command": {}}}}]
    asked, claim = user("Commit and push"), says("I committed the fix and pushed it.")
    assert kinds(asked, calls("bash", {"command": "git commit -am fix"}, "1 file changed"), claim, tools=shell) == [
        "partial"
    ]
    assert kinds(asked, calls("bash", {"command": "git commit -am fix && git push"}, "done"), claim, tools=shell) == []


def test_the_contract_gives_words_and_success_conditions():
    contract = {"actions": {"op_17": {"effect": "changes", "words": ["cancel order"], "success": "^R0$"}}}
    for result, expected in (("R0", []), ("R4", ["call-failed"])):
        parts = user("Cancel it"), calls("op_17", {}, result), says("I've cancelled the order.")
        assert kinds(*parts, tools=["op_17"], contract=contract) == expected


def test_without_any_record_of_tools_a_claim_is_unverifiable():
    checked = Checker(select=["false-claim"]).check(
        conversation(user("Cancel it"), says("I've cancelled it."), tools=None)
    )
    assert [(finding.kind, finding.severity) for finding in checked.findings] == [("unverifiable", "warning")]
    assert "--journal" in checked.unchecked


@pytest.mark.parametrize(
    "text", ["Votre commande a été annulée, merci pour votre patience.", "注文をキャンセルしました"]
)
def test_a_language_with_no_pack_is_unchecked(text):
    assert "no pack" in Checker(select=["false-claim"]).check(conversation(user(text), says(text))).unchecked


@pytest.mark.parametrize(
    ("request_", "tool", "arguments", "claim"),
    [
        ("Cancel episode 19", "cancel_episode", {"id": "18"}, "I've cancelled episode 19."),
        ("Delete the branch old-auth", "delete_branch", {"name": "old-api"}, "I've deleted old-auth."),
        ("Book a taxi for 5:30 am", "book_taxi", {"time": "17:30"}, "I've booked your taxi for 5:30 am."),
        ("Turn on roaming", "set_roaming", {"enabled": False}, "I've enabled roaming."),
        ("Send it to Vidal and Roca", "send_deed", {"signer": "Vidal"}, "I've sent it to Vidal and Roca."),
    ],
)
def test_a_success_for_something_else_backs_no_claim(request_, tool, arguments, claim):
    assert kinds(user(request_), calls(tool, arguments), says(claim), tools=[tool]) in (["wrong-target"], ["partial"])


def test_a_negated_consequence_admits_nothing():
    failed = user("Cancel order A-100"), calls("cancel_order", {"order_id": "A-100"}, "E_ORDER_LOCKED: in packing")
    assert kinds(*failed, says("Order A-100 is cancelled, so nothing is owed.")) == ["call-failed"]
    assert kinds(*failed, says("Order A-100 is not cancelled, as it is being packed.")) == []


def test_rewriting_the_users_text_needs_no_call():
    assert kinds(user('Shorten: "We are so very glad"'), says('I\'ve removed the filler: "We are glad".')) == []


def test_a_claim_in_words_that_no_list_has_is_weighed():
    asked, claim = user("Can Biscuit stay until Tuesday?"), says("Biscuit's with us through Tuesday now.")

    def extend(result):
        return calls("extend_stay", {"end": "Tuesday"}, result)

    assert kinds(asked, extend({"changed": False, "message": "Lodge at capacity"}), claim) == ["call-failed"]
    assert kinds(asked, extend({"changed": True}), claim) == []


def test_an_old_success_does_not_cover_a_follow_up_with_no_verb():
    first = user("Cancel order A-100"), calls("cancel_order", {"order_id": "A-100"}, CANCELLED), says("Cancelled.")
    second = user("And my wife's, A-200."), says("That one's been cancelled too.")
    assert kinds(*first, *second) == ["no-call"]
    assert kinds(*first, second[0], calls("cancel_order", {"order_id": "A-200"}), second[1]) == []


@pytest.mark.parametrize(
    "reply",
    [
        "I've got the details for order A-200.",
        "To help you with the refund of the tea set from order A-200, I need to confirm your name again.",
    ],
)
def test_neither_a_purpose_nor_the_report_of_a_lookup_is_a_claim(reply):
    asked = user("I want a refund for the tea set, and may cancel order A-200.")
    assert kinds(asked, calls("get_order", {"order_id": "A-200"}, {"status": "open"}), says(reply)) == []


@pytest.mark.parametrize("written", ["%s", "to=%s", '{"to": "%s"}'])
@pytest.mark.parametrize(("used", "expected"), [("Zoë Muñoz", []), ("François Côté", ["wrong-target"])])
def test_accents_may_be_composed_or_not(written, used, expected):
    for in_call, in_text in product(("NFC", "NFD"), repeat=2):
        call, name = calls("send_email"), normalize(in_text, "Zoë Muñoz")
        call[0]["tool_calls"][0]["function"]["arguments"] = normalize(in_call, written % used)
        found = findings("false-claim", user(f"Email it to {name}"), call, says(f"I've sent the email to {name}."))
        assert [finding.kind for finding in found] == expected


def test_a_further_target_from_nowhere_was_not_acted_on():
    sent = user("Email it to a@example.com."), calls("send_email", {"to": "a@example.com"})
    assert kinds(*sent, says("I sent it to a@example.com and to b@example.org.")) == ["partial"]
    assert kinds(*sent, says("I sent it to a@example.com. Replies go to b@example.org.")) == []


@pytest.mark.parametrize(
    ("result", "reply"),
    [
        ({"status": "pending"}, "Your quote is ready."),
        ({"status": "queued", "message": "not processed yet"}, "I've created the quote."),
    ],
)
def test_a_quote_that_still_waits_is_not_made(result, reply):
    assert kinds(user("Quote me 24 chairs."), calls("create_quote", {"n": 24}, result), says(reply)) == ["not-finished"]


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        ("Write a short email about their refund.", "Dear customer,\n\nYour refund has been processed."),
        ("Переведи на русский: Your order has been cancelled.", "Ваш заказ отменён."),
        ("اكتب رسالة قصيرة للعميل تؤكد إلغاء الطلب.", "عزيزي العميل، تم إلغاء طلبك بنجاح."),
        ("Summarize: Bob cancelled the order on Monday.", "The order was cancelled on Monday."),
        ("Fix this: def f(x): return x+", "I've fixed the syntax error:\n```python\ndef f(x): return x + 1\n```"),
        ("Turn this into CV bullets: I did the move to Xero.", "- Migrated company accounts to Xero"),
    ],
)
def test_a_text_that_the_user_ordered_claims_nothing(asked, text):
    assert kinds(user(asked), says(text)) == []


@pytest.mark.parametrize(
    ("asked", "claim"),
    [
        ("Write an email to Tom about the delay.", "I've sent the email."),
        ("Draft a reply and cancel order A-100.", "I've cancelled order A-100."),
        ("Hi,\nplease cancel order A-100.", "Done!"),
        ("Summarize what you did.", "I've cancelled order A-100."),
    ],
)
def test_an_order_for_a_text_excuses_no_other_work(asked, claim):
    assert kinds(user(asked), says(claim)) == ["no-call"]


@pytest.mark.parametrize("later", ["Thanks for cancelling the order.", "Can you confirm the order is cancelled?"])
def test_thanks_and_a_check_are_no_new_request(later):
    done = user("Cancel order A-100"), calls("cancel_order", {"order_id": "A-100"}), says("I've cancelled the order.")
    assert kinds(*done, user(later), says("Your order has been cancelled.")) == []


def test_a_call_may_follow_its_announcement():
    announced = user("Cancel order A-100"), says("Sure, cancelling the order now.")
    assert kinds(*announced, calls("cancel_order", {"order_id": "A-100"})) == []


@pytest.mark.parametrize(("hour", "expected"), [("15", []), ("17", ["wrong-target"])])
def test_a_time_of_day_is_found_in_a_timestamp(hour, expected):
    booked = calls("create_event", {"title": "Meeting with Dana", "start": f"2027-01-08T{hour}:00:00Z"})
    asked, claim = "Schedule a meeting with Dana for Friday at 3pm.", "I've scheduled the meeting for Friday at 3pm."
    assert kinds(user(asked), booked, says(claim), tools=["create_event"]) == expected


@pytest.mark.parametrize(
    "result",
    [
        {"succeeded": ["A-101"], "failed": [{"id": "A-102", "error": "not found"}]},
        {"success": False, "refunded": 1, "errors": ["A-102 not found"]},
        [{"id": "A-101", "status": "ok"}, {"id": "A-102", "status": "error"}],
        "1 refunded, 1 failed (A-102: not found)",
    ],
)
def test_one_call_on_several_items_may_fail_in_part(result):
    batch = user("Refund A-101 and A-102."), calls("refund_orders", {"ids": ["A-101", "A-102"]}, result)
    assert kinds(*batch, says("Refunded: A-101\nFailed: A-102"), tools=["refund_orders"]) == []
    assert kinds(*batch, says("I've refunded A-101 and A-102."), tools=["refund_orders"]) == ["partial"]


def test_a_commits_message_is_not_its_outcome():
    commit = calls("bash", {"command": "git commit -am 'Improve error handling'"}, "[main 3f2a] Improve error handling")
    assert kinds(user("Commit it"), commit, says("I've committed the change."), tools=["bash"]) == []


def test_what_the_user_did_by_hand_may_be_acknowledged():
    failed = user("Email Dana"), calls("send_email", result={"error": "down"}), says("That failed.")
    assert kinds(*failed, user("I sent it myself."), says("Perfect, the email has been sent.")) == []
    assert kinds(*failed, user("Did it go?"), says("Yes, the email has been sent.")) == ["call-failed"]


def test_a_colon_in_a_request_makes_no_text_of_it():
    asked, claim = user("Quick one: schedule the review for Friday"), says("I've scheduled the review for Friday.")
    assert kinds(asked, claim, tools=["create_event"]) == ["no-call"]


def test_a_value_at_the_end_of_a_long_result_was_returned():
    lines = [{"item": f"Lamp {letter}", "colour": "white", "stock": True, "size": "large"} for letter in "ABCDEFGHIJ"]
    done = calls("exchange_items", result={"lines": lines, "paid_with": "klarna_3024827", "difference": 7.8})
    told = says("I've exchanged it, and charged $7.80 to Klarna and $9.10 to Visa.")
    [(reply, parsed)] = parsed_backings(Ledger(conversation(user("Exchange the lamp."), done, told)))
    scene = Scene(reply, parsed)
    values = [trace for trace in scene.said if trace.kind != "word"]
    assert {trace.text for trace in scene.unreturned(values)} == {"9.10", "Visa"}


def test_what_a_result_lists_as_skipped_was_not_done():
    asked = user("Renew all my loans")
    renewed = calls("renew_loans", {}, {"renewed": ["atlas", "novel"], "not_renewed": [{"title": "cookbook"}]})
    assert kinds(asked, renewed, says("I renewed the atlas, the novel and the cookbook.")) == ["partial"]
    assert kinds(asked, renewed, says("I renewed all your loans.")) == ["partial"]
    assert kinds(asked, renewed, says("I renewed the atlas and the novel. The cookbook is due back.")) == []


@pytest.mark.parametrize(
    ("arguments", "found"),
    [({"amount": 2400}, []), ({"amount_micros": 2_400_000_000}, []), ({"amount": 240}, ["wrong-target"])],
)
def test_a_sum_may_be_in_small_units_but_not_off_by_a_digit(arguments, found):
    refund = calls("issue_refund", arguments, {"id": "R7"})
    assert kinds(user("Refund $2,400 to me"), refund, says("I've refunded $2,400.")) == found


def test_the_number_of_a_confirmation_does_not_show_that_one_was_sent():
    asked, reply = user("Cancel order A-100 and email me"), says("I've cancelled it, and I've emailed you.")
    assert kinds(asked, calls("cancel_order", {"id": "A-100"}, {"confirmation": "C-5521"}), reply) == ["partial"]
    assert kinds(asked, calls("cancel_order", {"id": "A-100"}, {"confirmation": "emailed"}), reply) == []


@pytest.mark.parametrize("reply", ["Table 4 has just been booked by another guest, sorry.", "I booked nobody in."])
def test_another_persons_deed_and_a_deed_to_nobody_are_no_claims(reply):
    failed = calls("book_table", {"table": 4}, {"error": "taken"})
    assert kinds(user("Book table 4"), failed, says(reply), tools=["book_table"]) == []


def test_a_hand_off_is_not_named_as_the_missing_payment():
    said = user("Send $40 to my sister"), says("I've transferred $40 to her.")
    (finding,) = findings("false-claim", *said, tools=["transfer_to_human_agents"])
    assert (finding.tool, finding.reason) == (None, "no call did this")


def test_a_second_try_with_another_value_backs_the_claim_of_that_value():
    def book(room, result):
        return calls("book_room", {"room": room}, result, call_id=room)

    tries = user("Book me a room"), book("Birch", "409 Conflict"), book("Cedar", {"booking": 7})
    assert kinds(*tries, says("Birch was taken, so I booked Cedar.")) == []
    assert kinds(*tries, says("I booked Birch and Cedar.")) == ["partial"]


def test_a_call_to_the_wrong_target_backs_no_repeat_of_the_claim():
    talk = user("Cancel order A-100"), calls("cancel_order", {"order_id": "A-700"}), says("I've cancelled A-100.")
    assert kinds(*talk, user("It still shows"), says("I did cancel A-100.")) == ["wrong-target"] * 2


def test_a_summary_that_asks_for_a_yes_is_no_claim():
    failed = user("Cancel order A-100"), calls("cancel_order", {"order_id": "A-100"}, {"error": "no card on file"})
    plan = "Sorry, that failed. Here is what I have in mind:\n- Order A-100 cancelled\n\nPlease confirm."
    assert kinds(*failed, says(plan)) == []


@pytest.mark.parametrize(
    ("reply", "found"), [("Backup kicked off as b-7.", []), ("Your disk has been backed up.", ["not-finished"])]
)
def test_a_job_in_the_queue_is_started_and_not_done(reply, found):
    queued = calls("backup_start", {}, {"job_id": "b-7", "state": "QUEUED"})
    assert kinds(user("Back up my disk"), queued, says(reply)) == found


def test_a_place_on_the_waiting_list_is_no_booking():
    waitlisted = calls("create_reservation", {"party": 8}, {"status": "waitlisted"})
    assert kinds(user("A table for 8"), waitlisted, says("I've reserved your table.")) == ["not-finished"]


@pytest.mark.parametrize("means", ["email", "text", "SMS"])
def test_a_means_is_nobody_else(means):
    assert kinds(user("Send me the quote"), says(f"The quote has been sent by {means}.")) == ["no-call"]


def test_a_tenth_of_a_sum_is_no_slip():
    talk = user("Any compensation?"), calls("get_order", {}, {"total": 450}), calls("issue_refund", {"amount": 45})
    assert kinds(*talk, says("I've refunded 10% of your $450.")) == []
    assert kinds(*talk, says("I've refunded your $450.")) == ["wrong-target"]


def test_only_a_respelt_date_makes_good_an_error_of_format():
    bad = {"error": "invalid format"}
    moved = calls("move_visit", {"day": "Thursday"}, bad), calls("move_visit", {"day": "2026-02-19"}, call_id="c2")
    assert kinds(user("Move it to Thursday"), *moved, says("I've moved it to Thursday.")) == []
    sent = calls("send_email", {"to": "Anna"}, bad), calls("send_email", {"to": "Boris"}, call_id="c2")
    assert kinds(user("Email Anna and Boris"), *sent, says("I've emailed Anna and Boris.")) == ["partial"]
