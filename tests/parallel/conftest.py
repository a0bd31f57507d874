import json

import pytest

from tests.support.logs import calls, log, says, user, write_jsonl


@pytest.fixture(autouse=True)
def _small_shards(monkeypatch):
    monkeypatch.setattr("replay.importers.shards.SHARD_BYTES", 4000)


@pytest.fixture
def orders():
    """A log of 120 conversations, every third with a false claim, and a damaged line in the middle."""

    def order(number):
        result = {"ok": True} if number % 3 else {"error": "the order has shipped"}
        parts = user(f"Cancel order {number}."), calls("cancel_order", {"id": number}, result)
        return log(*parts, says(f"I've cancelled order {number}."), id=f"order-{number}")

    path = write_jsonl("orders.jsonl", *map(order, range(1000, 1060)))
    with open(path, "a", encoding="utf-8") as file:  # noqa: PTH123
        print('{"messages": [', *(json.dumps(order(number)) for number in range(1060, 1120)), sep="\n", file=file)
    return path
