"""The ways in which a source may give a value."""

import pytest

from replay.api.scenarios import lint
from tests.support.logs import calls, log, says, user, write_jsonl


def looked_up(result, tool="search_catalog", **arguments):
    return user("Show me.") + calls(tool, arguments, result) + says("Here you go.")


def prompted(prompt):
    return [{"role": "system", "content": prompt}, *user("Hello."), *says("Hello.")]


def conflict(*scenarios):
    records = (log(messages, id=str(number), tools=None) for number, messages in enumerate(scenarios))
    return [finding.rule for finding in lint([write_jsonl("cases.jsonl", *records)]).findings] == ["conflicting-values"]


@pytest.mark.parametrize(
    "source",
    [
        lambda price: looked_up({"product": {"sku": "D-1", "price": {"amount": price, "currency": "USD"}}}),
        lambda price: looked_up([{"id": "desk-oak", "price": price}], query=str(price)),
        lambda price: looked_up({"name": "Oak desk", "price": price}),
        lambda price: looked_up({"price": price}, "get_price", sku="DESK-01"),
        lambda price: looked_up({"price": price}, "get_price", product="Oak desk"),
        lambda price: looked_up({"sku": "D-100", "quantity": price}),
        lambda price: looked_up(f"DESK-01 Oak desk, ${price}"),
        lambda price: prompted(f"FACTS:\nsku: DK-100\nprice: {price} USD"),
        lambda price: prompted(f"| SKU | Price |\n|---|---|\n| DK-100 | {price} |"),
        lambda price: prompted(f"The Oslo desk costs ${price}, delivery is $30."),
        lambda price: prompted(f"Стол Осло стоит {price} руб."),
        lambda price: user(f"Verified facts: DK-100 costs ${price}.") + says("Noted."),
    ],
)
def test_a_source_conflicts_with_itself_at_another_price(source):
    assert conflict(source(450), source(520)) and not conflict(source(450), source(450))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (looked_up({"price": 5}, "get_price", sku="DESK-01"), looked_up({"price": 6}, "get_price", sku="DESK-02")),
        (
            looked_up({"sku": "D-100", "name": "Desk", "price": 9}),
            looked_up({"sku": "D-101", "name": "Desk", "price": 8}),
        ),
        (
            looked_up({"order_id": "A-1", "status": "paid"}),
            looked_up({"order_id": "A-1", "status": "lost"}, "get_parcel"),
        ),
        (looked_up([{"card_id": "C-1", "type": "payment"}, {"card_id": "C-1", "type": "refund"}]), prompted("Hi.")),
        (prompted("We sell the Oslo desk. It costs $450."), prompted("We sell the Bergen chair. It costs $90.")),
        (prompted("Product: Oslo desk\nPrice: $450"), prompted("Product: Bergen chair\nPrice: $90")),
        (prompted("We sell loans. Monthly income: $4500."), prompted("We sell loans. Monthly income: $900.")),
        (prompted("DK-100 costs $450."), prompted("If they buy ten, DK-100 costs $400.")),
    ],
)
def test_different_things_do_not_conflict(first, second):
    assert not conflict(first, second)
