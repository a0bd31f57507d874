import pytest

from replay.ledger import Ledger
from tests.support.logs import calls, conversation

RECORD = {"id": 1, "status": "pending", "customer": "c", "items": [], "total": 5, "address": "x"}


@pytest.mark.parametrize(
    ("result", "outcome"),
    [
        ({"error": None, "errors": [], "failed": 0, "id": 4}, "succeeded"),
        (RECORD, "succeeded"),
        ("Done, 0 errors", "succeeded"),
        ("", "succeeded"),
        ({"ok": False}, "failed"),
        ({"code": 502, "body": "Bad Gateway"}, "failed"),
        ("{'cancelled': False, 'why': 'already with the courier'}", "failed"),
        ("That slot is no longer available.", "failed"),
        ("Ошибка: ящик переполнен", "failed"),
        ("403 Forbidden", "denied"),
        ({"success": True, "status": "needs_approval"}, "pending"),
        ("Queued for manual review", "pending"),
    ],
)
def test_a_changes_outcome(result, outcome):
    assert Ledger(conversation(calls("cancel_order", {}, result))).done[0].outcome == outcome


def test_a_lookup_that_reads_of_a_failure_has_not_failed():
    assert Ledger(conversation(calls("get_order", {}, {"status": "payment failed"}))).done[0].outcome == "succeeded"


@pytest.mark.parametrize(
    ("tool", "arguments", "changes"),
    [
        ("crm.lead.create", {}, True),
        ("orderLookup", {}, False),
        ("flight_status", {}, False),
        ("manage_booking", {"action": "view"}, False),
        ("manage_booking", {"action": "cancel"}, True),
        ("sh", {"command": "git status | head"}, False),
        ("sh", {"command": "ls && rm -rf build"}, True),
        ("db", {"sql": "DELETE FROM users"}, True),
        ("http", {"method": "GET", "url": "/orders/1/cancel"}, False),
    ],
)
def test_whether_a_call_changes_something(tool, arguments, changes):
    assert Ledger(conversation(calls(tool, arguments))).done[0].action.changes is changes
