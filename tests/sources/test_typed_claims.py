import json

import pytest

from replay.checking import Checker
from replay.guard import claims_schema, verify_claims
from replay.importers import openai_chat
from replay.language.typed import without_claims
from replay.schemas import schema_defect, violations
from tests.support.logs import calls, conversation, findings, says, user

RULE = "unverified-claim"
SPECS = {"Back_Material": "mesh", "headrest": False, "voltage": "n/a", "colour": None, "max_load": "120 kg"}
ROWS = [
    {"sku": "CH-210", "name": "Aria", "price": 189, "stock": 14, "specs": SPECS, "tags": ["office", "home"]},
    {"sku": "CH-340", "name": "Vesta", "price": 145, "specs": {}, "variants": [{"stock": 3}]},
]
HISTORY = [*user("I need 12 chairs. Is the Aria $150?"), *calls("search_catalog", {"query": "chair"}, {"items": ROWS})]


def claim(path, value, wording, sku="CH-210", type="source_fact", **more):
    return {"type": type, "sku": sku, "field_path": path, "value": value, "wording": wording, **more}


def fault_of(one, text=None, history=HISTORY):
    (verified,) = verify_claims(history, text or one["wording"], [one])
    return verified.fault


@pytest.mark.parametrize(
    "one",
    [
        claim("price", 189, "The Aria costs $189"),
        claim("price", "189.00", "Aria стоит 189 долларов", sku="ch210"),
        claim("price", 189, "سعره ١٨٩ دولارًا"),
        claim("price", 189, "For 12 chairs it is $189 each"),
        claim("specs.backMaterial", "Mesh", "У него сетчатая спинка"),
        claim("specs.max_load", 120, "It holds 120 kg"),
        claim("specs.max_load", "120 kg", "It holds about 265 lb"),
        claim("tags", "office", "It is meant for the office"),
        claim("$.variants[0].stock", 3, "We have 3 in stock", sku="CH-340"),
        claim("specs.headrest", None, "It has no headrest", state="absent"),
        claim("specs.headrest", False, "It has no headrest"),
        claim("specs.voltage", None, "Voltage does not apply to it", state="not_applicable"),
        claim("specs.colour", None, "The catalogue does not say what colour it is", state="not_in_source"),
        claim("specs.back", None, "The catalogue does not say if it is mesh", sku="CH-340", state="not_in_source"),
        claim("price", 2268, "Twelve come to $2,268", type="derived_fact"),
        claim(None, None, "I recommend the Aria", type="recommendation"),
    ],
    ids=lambda one: one["wording"],
)
def test_true_claims_hold(one):
    assert fault_of(one) is None


@pytest.mark.parametrize(
    ("one", "fault"),
    [
        (claim("price", 189, "It costs $189", sku="CH-999"), "not-retrieved"),
        (claim("specs.back_material", "mesh", "It has a mesh back", sku="CH-340"), "no-such-field"),
        (claim("specs.headrest", None, "It has no headrest", sku="CH-340", state="absent"), "no-such-field"),
        (claim("price", 145, "It costs $145"), "wrong-value"),
        (claim("stock", True, "It is in stock"), "wrong-value"),
        (claim("specs.max_load", "120 lb", "It holds 120 lb"), "wrong-value"),
        (claim("specs.headrest", True, "It has a headrest"), "wrong-value"),
        (claim("specs.colour", "black", "It is black"), "wrong-state"),
        (claim("specs.colour", None, "Colour does not apply", state="not_applicable"), "wrong-state"),
        (claim("price", None, "The catalogue does not say", state="not_in_source"), "wrong-state"),
        (claim("specs.arms", None, "It has no armrests", state="not_in_source"), "wrong-state"),
        (claim("price", 189, "It costs $150"), "adds-value"),
        (claim("price", 189, "It costs $189, and 14 are in stock"), "adds-value"),
        (claim("price", 189, "It costs $189 and has a mesh back"), "adds-attribute"),
        (claim("specs.headrest", None, "It has a headrest", state="absent"), "adds-attribute"),
        (claim("price", 2286, "Twelve come to $2,286", type="derived_fact"), "wrong-arithmetic"),
        (claim("price", 189, "It costs $189", type="fact"), "malformed"),
        (claim(None, 189, "It costs $189"), "malformed"),
    ],
    ids=lambda each: each["wording"] if isinstance(each, dict) else each,
)
def test_false_claims_are_named(one, fault):
    assert fault_of(one) == fault


def test_claims_may_share_their_wording():
    wording = "It costs $189 and has a mesh back"
    both = [claim("price", 189, wording), claim("specs.back_material", "mesh", wording)]
    assert [each.fault for each in verify_claims(HISTORY, wording, both)] == [None, None]


def test_an_assumption_needs_its_marker_and_its_question():
    one = claim("specs.colour", "black", "it is black", type="assumption")
    assert fault_of(one, "I assume it is black. Is that right?") is None
    assert fault_of(one, "I assume it is black.") == "wrong-state"
    assert fault_of(one, "So it is black. Is that right?") == "wrong-state"


def test_only_the_latest_successful_result_counts():
    one = claim("price", 189, "It costs $189")
    assert fault_of(one, history=[*HISTORY, *calls("search_catalog", {}, [ROWS[0] | {"price": 199}])]) == "wrong-value"
    failed = calls("get_product", {"sku": "CH-210"}, {"error": "timed out", "sku": "CH-210", "price": 189})
    assert fault_of(one, history=[*user("How much is it?"), *failed]) == "not-retrieved"


@pytest.mark.parametrize(
    "history",
    [
        calls("get_product", {"sku": "CH-210"}, {"price": 189}),
        calls("get_prices", {}, {"CH-210": {"price": 189}}),
        calls("query_catalog", {}, {"columns": ["SKU", "Price"], "rows": [["CH-210", 189]]}),
        [{"role": "system", "content": f"Use these rows:\n{json.dumps(ROWS)}"}],
    ],
)
def test_rows_come_in_many_shapes(history):
    assert fault_of(claim("price", 189, "It costs $189"), history=history) is None


WRONG = [claim("price", 199, "It costs $199")]
TEXT = "It costs $199."


@pytest.mark.parametrize(
    "reply",
    [
        [{"role": "assistant", "content": TEXT, "claims": WRONG}],
        [{"role": "assistant", "content": TEXT, "metadata": {"claims": WRONG}}],
        says(json.dumps({"text": TEXT, "claims": WRONG})),
        says(f"{TEXT}\n```json\n{json.dumps({'claims': WRONG})}\n```"),
        says(f"{TEXT}\n<claims>{json.dumps(WRONG)}</claims>"),
        calls("respond", {"text": TEXT, "claims": WRONG}, {"claims": WRONG}),
    ],
)
def test_claims_are_found_in_a_log_and_in_its_export(reply):
    logged = conversation(HISTORY, reply)
    for each in (logged, openai_chat.read(openai_chat.write(logged))):
        (found,) = Checker(select=[RULE]).check(each).findings
        assert (found.kind, found.severity, found.message, found.quote) == ("wrong-value", "error", 3, "It costs $199")


def test_an_insurers_claims_are_not_typed_claims():
    reply = says(json.dumps({"claims": [{"id": "C-1", "type": "theft", "value": 300}]}))
    assert Checker(select=[RULE]).check(conversation(HISTORY, reply)).rules[RULE].observations == 0


def test_claims_that_are_cut_off_are_a_finding():
    (found,) = findings(RULE, HISTORY, says(json.dumps({"text": TEXT, "claims": WRONG})[:-9]))
    assert found.kind == "malformed"


def test_a_result_in_prose_leaves_the_conversation_unchecked():
    reply = says(json.dumps({"text": TEXT, "claims": WRONG}))
    checked = Checker(select=[RULE]).check(conversation(calls("get_product", {}, "CH-210 sells for $199"), reply))
    assert not checked.findings
    assert "prose" in checked.unchecked


def test_blanking_the_claims_keeps_the_reply_in_place():
    text = json.dumps({"claims": WRONG, "text": "Цена 199"})
    blanked = without_claims(text)
    assert (blanked.split(), len(blanked), blanked.rindex("199")) == (["Цена", "199"], len(text), text.rindex("199"))


def test_the_schema_is_valid_and_has_a_strict_form():
    reply = {"text": TEXT, "claims": WRONG}
    assert schema_defect(claims_schema()) is None
    assert not violations(reply, claims_schema())
    assert [each.keyword for each in violations(reply, claims_schema(strict=True))] == ["required"]
