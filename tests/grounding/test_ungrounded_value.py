import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from replay.api.statements import statements_in
from replay.checking import Checker
from replay.guard import review
from tests.support.logs import calls, conversation, findings, log, says, user, write_jsonl

RULE = "ungrounded-value"
CHAIRS = calls(
    "search_products",
    {"query": "chair"},
    [
        {"sku": "CH-210", "name": "Aria Chair", "price": 189, "stock": 14, "specs": {"max_load_kg": 120}},
        {"sku": "CH-340", "name": "Boden Chair", "price": 1250.5, "stock": 6, "specs": {}},
    ],
)
ASKED = user("I need 12 chairs. VAT is 20% and I have a 5% discount.")


def kinds(answer, *before):
    return [(finding.kind, finding.quote) for finding in findings(RULE, ASKED, *(before or [CHAIRS]), says(answer))]


@pytest.mark.parametrize(
    "answer",
    [
        "The Aria (CH-210) is $189 and the Boden is $1,250.50; 14 Arias are in stock.",
        "Boden стоит 1 250,50 ₽.",
        "El Boden cuesta 1.250,50 €.",
        "سعر Boden هو ١٬٢٥٠٫٥٠ درهم، والرمز CH-٣٤٠.",
        "The Boden is about $1,250, or $1.25k.",
        "Twelve Arias come to $2,268.",
        "With the discount and VAT, the Arias come to $2,585.52.",
        "The Boden costs $1,061.50 more than the Aria.",
        "That leaves 2 in stock.",
        "Both are under $1,500.",
        "Please give me your order number, for example ORD-55555.",
        "I assume $47 for delivery. Is that right?",
        "It can ship on 2027-03-15 at 14:30.",
        "```\nprice = $777\n```",
    ],
)
def test_grounded(answer):
    assert kinds(answer) == []


@pytest.mark.parametrize(
    ("answer", "kind", "quote"),
    [
        ("Delivery is $47.", "invented", "47"),
        ("I assume $47 for delivery.", "invented", "47"),
        ("I assume $47 for delivery. Anything else?", "invented", "47"),
        ("Delivery is $47. Is that right?", "invented", "47"),
        ("Доставка стоит 4 870 ₽.", "invented", "4 870"),
        ("رسوم التوصيل ٤٧ درهمًا.", "invented", "٤٧"),
        ("Quedan 37 unidades.", "invented", "37"),
        ("There are thirty-seven left in stock.", "invented", "thirty-seven"),
        ("Your quote number is Q-20417.", "invented", "Q-20417"),
        ("The Aria is $120.", "invented", "120"),
        ("The total for twelve Arias is $2,286.", "wrong-arithmetic", "2,286"),
        ("The Boden is $189.", "other-record", "189"),
        ("Кресло Боден стоит 189 ₽.", "other-record", "189"),
        ("The SKU of the Boden is CH-210.", "other-record", "CH-210"),
        ("| Chair | Price |\n|---|---|\n| Aria | 164 |", "invented", "164"),
    ],
)
def test_ungrounded(answer, kind, quote):
    assert kinds(answer) == [(kind, quote)]


def test_swapped_prices():
    assert [kind for kind, _ in kinds("- Aria: $1,250.50\n- Boden: $189")] == ["other-record"] * 2


def test_two_prices_for_one_sku():
    lookups = [calls("get_product", {"sku": "CH-210"}, {"sku": "CH-210", "price": price}) for price in (189, 199)]
    assert kinds("CH-210 costs $189. You can order CH-210 at $199.", *lookups) == [("conflicting", "199")]
    assert kinds("CH-210 was $189. Now CH-210 costs $199.", *lookups) == []


@pytest.mark.parametrize(
    "result",
    [
        "Aria: $189\nBoden: $245",
        "[{'name': 'Aria', 'price': 189}, {'name': 'Boden', 'price': 245}]",
        {"Aria": 189, "Boden": 245},
    ],
)
def test_records_of_any_shape(result):
    assert kinds("The Boden is $189.", calls("search", {}, result)) == [("other-record", "189")]


def test_later_evidence_and_its_own_words_ground_nothing():
    found = findings(RULE, ASKED, says("It is $189."), user("Sure?"), says("Yes, $189."), CHAIRS, says("It is $189."))
    assert [finding.message for finding in found] == [1, 3]


@pytest.mark.parametrize(("reply", "faults"), [("Yes, that's right.", 0), ("And the colour?", 1)])
def test_an_assumption_holds_later_only_if_accepted(reply, faults):
    assumed = says("I assume $47 for delivery. Is that right?")
    assert len(findings(RULE, ASKED, CHAIRS, assumed, user(reply), says("Delivery is $47."))) == faults


def test_certainty():
    def severities(answer, *before, gaps=(), **fields):
        chat = structs.replace(conversation(ASKED, *before, says(answer), **fields), gaps=gaps)
        return [finding.severity for finding in Checker(select=[RULE]).check(chat).findings]

    assert severities("Delivery is $47.", CHAIRS) == ["error"]
    assert severities("Delivery is about $47.", CHAIRS) == ["warning"]
    assert severities("Delivery is $47.", CHAIRS, gaps=("a result was cut",)) == ["warning"]
    assert severities("Delivery is $47.", tools=None) == ["warning"]
    assert severities("That is error code E-4012.", calls("read_file", {"path": "a.py"}, "pass")) == ["warning"]


def test_a_wrong_total_shows_the_right_one():
    (finding,) = findings(RULE, ASKED, CHAIRS, says("The total for twelve Arias is $2,286."))
    assert finding.reason.endswith("the nearest is 12 × 189 = 2,268")


def test_the_search_does_not_explain_any_number():
    totals = range(1003, 4000, 31)
    caught = sum(bool(kinds(f"The total is ${total}.")) for total in totals)
    assert caught >= 0.85 * len(totals)


def test_an_answer_past_the_limit_is_not_passed():
    answer = " ".join(f"Ticket TK-{number} is open." for number in range(10_000, 13_000))
    assert "not read" in Checker(select=[RULE]).check(conversation(ASKED, CHAIRS, says(answer))).unchecked


def test_statements_are_typed(cli):
    answer = (
        "The Aria is $189, so twelve are $2,268. I'd suggest a mesh back. I assume $47 for delivery. Is that right?"
    )
    path = write_jsonl("log.jsonl", log(ASKED, CHAIRS, says(answer)))
    listed = json.loads(cli("statements", path, "--format", "json").stdout)["statements"]
    assert [said["type"] for said in listed] == ["source-fact", "derived-fact", "recommendation", "assumption"]
    assert "2,268  12 × 189 = 2,268" in cli("statements", path).stdout


PIECES = st.sampled_from(
    [*"$%|\n.,:()—«»?-٠٥0179 ", "CH-210", "Aria", "mesh", "not", "kg", "total", "1e999", "две", "لا"]
)
TEXTS = st.lists(PIECES | st.text(max_size=3), max_size=25).map("".join)
DATA = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "price", "", "id"]), inner),
    max_leaves=8,
)


@given(TEXTS, DATA, TEXTS)
def test_any_log_gives_spans_within_the_answer(question, result, answer):
    chat = conversation(user(question), calls("get_product", {}, result), says(answer))
    Checker(select=[RULE, "ungrounded-attribute"]).check(chat)
    assert all(0 <= said.span[0] <= said.span[1] <= len(answer) for said in statements_in(chat))


def test_a_word_that_fits_two_names_does_not_name_the_second():
    rows = [{"name": "Corvo Corner Desk", "price": 388}, {"name": "Forum Table", "price": 1240}]
    assert kinds("The Corvo Corner Desk is $1,240.", calls("search", {}, rows)) == [("other-record", "1,240")]


def test_the_guard_knows_what_earlier_answers_settled():
    history = [*ASKED, *CHAIRS, *says("I assume $47 for delivery. Is that right?"), *user("Yes.")]
    drafts = ("Delivery is $47.", "Delivery is $53.")
    assert [[f.quote for f in review(history, draft) if f.rule == RULE] for draft in drafts] == [[], ["53"]]


@pytest.mark.parametrize(
    ("result", "right", "wrong"),
    [
        ({"name": "Mug", "amount": 1899, "currency": "usd"}, "Twelve come to $227.88.", "Twelve come to $231.50."),
        ({"slots": ["09:00", "10:30", "14:00"]}, "There are 3 slots available.", "There are 7 slots available."),
        ({"market_cap": 2950000000000}, "It is worth $2.95 trillion.", "It is worth $3.45 trillion."),
    ],
)
def test_minor_units_plain_lists_and_trillions_are_read(result, right, wrong):
    assert kinds(right, calls("get_info", {}, result)) == []
    assert kinds(wrong, calls("get_info", {}, result)) != []
