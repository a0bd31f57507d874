import json

import pytest

from replay.contract import Contract
from replay.errors import ReplayError
from replay.guard import mend
from replay.guard.pieces import wordings
from replay.language.hedging import declines
from replay.language.identify import pack_codes
from tests.support.logs import calls, user

ROWS = [
    {"sku": "CH-340", "name": "Vesta", "price": 145, "stock": 38, "specs": {}},
    {"sku": "CH-520", "name": "Orion", "price": 219, "specs": {"colour": "black"}},
]
ASKED = "I need 12 chairs; what do you have?"


def history(question=ASKED):
    return [*user(question), *calls("search_catalog", {}, ROWS)]


def notice(kind, language="en"):
    return wordings(language)["notices"][kind]


@pytest.mark.parametrize(
    ("draft", "kept"),
    [
        ("The CH-340 costs $145 and has a breathable mesh back.", "The CH-340 costs $145."),
        ("The CH-340 costs $145 and comes with armrests, which helps on long days.", "The CH-340 costs $145."),
        ("The CH-340 has a mesh back and costs $145.", "CH-340: costs $145."),
        ("The leather Vesta costs $145.", "Vesta: costs $145."),
        ("The CH-340 ($145) is durable, and 38 are in stock.", "The CH-340 ($145) and 38 are in stock."),
        ("The CH-340 is $145, the CH-520 is leather and costs $219.", "The CH-340 is $145; CH-520: costs $219."),
    ],
)
def test_only_the_fragment_goes(draft, kept):
    mended = mend(history(), draft)
    assert mended.text == f"{kept} {notice('rest')}"
    assert not mend(history(), mended.text).findings


@pytest.mark.parametrize(
    ("language", "question", "draft", "kept"),
    [
        (
            "ru",
            "У вас есть кресло CH-340?",
            "CH-340 стоит 145 долларов и имеет сетчатую спинку.",
            "CH-340 стоит 145 долларов.",
        ),
        (
            "es",
            "¿Tienen la silla CH-340?",
            "La CH-340 es de cuero y cuesta 145 dólares.",
            "CH-340: cuesta 145 dólares.",
        ),
        ("ar", "هل لديكم الكرسي CH-340؟", "سعر CH-340 هو 145 دولارًا وظهره شبكي.", "سعر CH-340 هو 145 دولارًا."),
        ("ru", "У вас есть кресло CH-340?", "The CH-340 costs $145 and has a mesh back.", "The CH-340 costs $145."),
    ],
)
def test_the_notice_is_in_the_users_language(language, question, draft, kept):
    assert mend(history(question), draft).text == f"{kept} {notice('rest', language)}"


def test_a_wrong_total_goes_and_its_parts_stay():
    mended = mend(history(), "12 chairs at $145 come to $1,790. Shall I order them?")
    assert mended.text == f"12 chairs at $145 come to [not confirmed]. {notice('figure')} Shall I order them?"
    assert mended.removed == ["$1,790"]


def test_a_yes_goes_with_its_attribute():
    assert mend(history("Does the CH-340 have a mesh back?"), "Yes, it has a mesh back.").text == notice("unknown")


def test_a_table_keeps_its_shape():
    head = "| SKU | Price | Back |\n|---|---|---|\n| CH-340 | $145 | "
    assert mend(history(), f"{head}mesh |").text == f"{head}[not confirmed] |\n\n{notice('rest')}"


def test_a_sound_draft_is_untouched():
    draft = "The CH-520 is black and costs $219.  I assume that the CH-340 has a mesh back; is that right?"
    assert mend(history(), draft).text == draft


def test_a_typed_claim_catches_what_no_word_list_knows():
    price = {"type": "source_fact", "sku": "CH-340", "field_path": "price", "value": 145, "wording": "costs $145"}
    tilt = price | {"field_path": "specs.gravitron", "value": True, "wording": "is Gravitron-ready"}
    reply = {"text": "The CH-340 costs $145 and is Gravitron-ready.", "claims": [price, tilt]}
    beside = {"role": "assistant", "content": reply["text"], "metadata": {"claims": reply["claims"]}}
    for draft in (reply, beside, json.dumps(reply), f"{reply['text']}\n<claims>{json.dumps(reply['claims'])}</claims>"):
        mended = mend(history(), draft)
        assert (mended.text, mended.claims) == (f"The CH-340 costs $145. {notice('rest')}", [price])


def test_claims_that_cannot_be_read_are_never_shown():
    with pytest.raises(ReplayError, match="not a JSON list"):
        mend(history(), '{"text": "It costs $145.", "claims": [{"sku": "CH-340", "wording": "It co')


def test_a_rule_that_is_off_cuts_nothing():
    contract = Contract.from_data({"severity": {"ungrounded-attribute": "off"}})
    assert mend(history(), "The CH-340 is durable.", contract=contract).text == "The CH-340 is durable."


@pytest.mark.parametrize("language", pack_codes())
def test_every_notice_reads_as_declining(language):
    assert all(declines(notice(kind, language)) for kind in ("unknown", "rest", "figure", "differs"))
