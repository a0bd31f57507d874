import json

import msgspec
import pytest

from replay.api.checks import read
from replay.checking import Checker
from replay.privacy import Pseudonymiser, find_sensitive
from tests.support.logs import SAMPLE, SHARED, calls, conversation, needs_shared, says, user

KEY = "sk-" + "proj-a1B2c3D4e5F6g7H8i9J0"


def hidden(*parts, public="", **fields):
    original = conversation(*parts, **fields)
    return Pseudonymiser([original], public).conversation(original)


def everything(value):
    return msgspec.json.encode(value).decode().lower()


def places(conversation):
    return [(f.rule, f.kind, f.severity, f.message, f.evidence) for f in Checker().check(conversation).findings]


def test_a_value_has_one_stand_in_however_it_is_written():
    result = hidden(
        user("Write to Ana@Shop.example or ring 415 555 7132"),
        calls("send_email", {"to": "ana@shop.example", "cc": "bo@shop.example", "phone": 4155557132}),
    )
    assert result.messages[0].text == "Write to person1@domain1.example or ring 415 555 0101"
    expected = {"to": "person1@domain1.example", "cc": "person2@domain1.example", "phone": 4155550101}
    assert result.messages[1].calls[0].parsed_arguments() == expected


@pytest.mark.parametrize(
    "value",
    ["4012 8888 8888 1881", "378282246310005", "GB82 WEST 1234 5698 7654 32", "+7 912 345-67-89", "123-45-6789", KEY],
)
def test_a_stand_in_is_another_value_of_the_same_kind(value):
    [before], [after] = find_sensitive(value), find_sensitive(hidden(user(value)).messages[0].text)
    assert (after.kind, after.span) == (before.kind, before.span)
    assert after.canonical != before.canonical


def test_names_in_fields_are_replaced_in_prose_and_identifiers_but_products_stay():
    record = {"name": {"first_name": "Yusuf", "last_name": "Rossi"}, "items": [{"name": "Aria Chair"}]}
    result = hidden(
        user("i'm yusuf, id yusuf_rossi_96"),
        calls("get_order", result=record),
        says("Mr ROSSI, your Aria Chair is due."),
    )
    assert result.messages[0].text == "i'm aldric, id aldric_brenvane_96"
    assert result.messages[3].text == "Mr BRENVANE, your Aria Chair is due."


def test_a_name_that_is_also_a_word_stays_where_it_is_a_word():
    result = hidden(
        calls("get_customer", result={"name": "Will Price", "price": 3}),
        says("Thanks, Will. I will check the price. Will you wait?"),
    )
    assert result.messages[2].text == "Thanks, Aldric. I will check the price. Will you wait?"
    assert json.loads(result.messages[1].text) == {"name": "Aldric Brenvane", "price": 3}


def test_inflected_and_escaped_names_are_replaced():
    record = json.dumps({"customer": "Анна Петрова", "contact_name": "خالد", "note": "to:\nana@shop.example"})
    result = hidden(calls("get_order", result=record), says("Я написал Анне Петровой. أرسلت لخالد"))
    shown = everything([json.loads(result.messages[1].text), result.messages[2].text])
    assert not [word for word in ("анн", "петров", "خالد", "ana@") if word in shown]


def test_passwords_streets_and_metadata_are_replaced():
    result = hidden(
        user("My name is Ana Diaz, it is correcthorse and I live at 12 Elm Road"),
        calls("log_in", {"password": "correcthorse", "address1": "12 Elm Road"}),
        id="ana@shop.example",
        metadata={"cwd": "/home/jdoe/shop", "phone": 4155557132, "user": {"name": "Omar"}},
    )
    assert not [word for word in ("diaz", "horse", "elm", "ana@", "7132", "omar", "jdoe") if word in everything(result)]


def test_the_projects_own_values_stay():
    result = hidden(says("Ask help@shop.example or bo@shop.example"), public="Refer people to help@shop.example.")
    assert result.messages[0].text == "Ask help@shop.example or person1@shop.example"


def test_a_finding_follows_its_text_and_leaks_no_cut_value():
    original = conversation(
        calls("send_email", {"note": "x" * 120, "to": "bartholomew.jones@shop.example"}, {"error": "bounced"}),
        says("Hello, bartholomew.jones@shop.example. I've sent the email."),
    )
    [finding] = Checker(select=["false-claim"]).check(original).findings
    pseudonyms = Pseudonymiser([original])
    moved = pseudonyms.finding(finding, original)
    assert pseudonyms.conversation(original).messages[2].text[slice(*moved.span)] == moved.quote == finding.quote
    assert "barth" in everything(finding.exhibits)
    assert "barth" not in everything(moved)


@pytest.mark.parametrize("path", [SAMPLE, pytest.param(SHARED / "bench/sales.jsonl", marks=needs_shared)])
def test_the_findings_stay_the_same(path):
    for original in read([path]):
        assert places(Pseudonymiser([original]).conversation(original)) == places(original), original.id
