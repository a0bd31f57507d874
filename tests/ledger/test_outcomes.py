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


@pytest.mark.parametrize(
    ("result", "outcome"),
    [
        ({"code": 0, "message": "ok", "data": {}}, "succeeded"),
        ({"error_code": "0", "error_message": "Success"}, "succeeded"),
        ({"status": "ok", "last_error": "timeout", "attempts": 2}, "succeeded"),
        ("Done. This action cannot be undone.", "succeeded"),
        ("412 rows updated", "succeeded"),
        ("Бронь аннулирована без штрафа", "succeeded"),
        ({"errcode": 40003, "errmsg": "invalid openid"}, "failed"),
        ({"status": "ok", "rows_affected": 0}, "failed"),
        ("412 Precondition Failed", "failed"),
        ("Success. Awaiting approval.", "pending"),
    ],
)
def test_a_success_may_hold_words_of_trouble(result, outcome):
    assert Ledger(conversation(calls("cancel_order", {}, result))).done[0].outcome == outcome


def test_a_bare_ok_is_no_lookups_result():
    booked, listed = (calls("tire_booking", {}, result) for result in ("ok", {"slots": ["11:00"]}))
    tools = [{"name": "tire_booking", "description": "Booking of a tyre change"}]
    assert [deed.action.changes for deed in Ledger(conversation(booked, listed, tools=tools)).done] == [True, False]


@pytest.mark.parametrize(
    ("tool", "arguments", "result", "outcome"),
    [
        ("set_ticket", {"status": "rejected"}, {"status": "rejected"}, "succeeded"),
        ("set_ticket", {"status": "open"}, {"status": "rejected"}, "failed"),
        ("set_heating", {"on": True}, {"changed": False, "on": True}, "succeeded"),
        ("set_heating", {"on": True}, {"changed": False, "on": False}, "failed"),
        ("edit_page", {}, {"version": 2, "state": "draft"}, "succeeded"),
        ("publish_page", {}, {"version": 2, "state": "draft"}, "pending"),
        ("restore_volume", {}, {"job_id": "j1", "state": "RUNNING"}, "pending"),
        ("restart_server", {}, {"id": "s1", "state": "RUNNING"}, "succeeded"),
        ("cancel_visit", {}, {"issue": [{"severity": "error", "code": "business-rule"}]}, "failed"),
        ("create_issue", {"severity": "error"}, {"id": 9, "severity": "error"}, "succeeded"),
        ("book_car", {}, {"booking": "RC-90"}, "succeeded"),
        ("book_car", {}, {"error": "E-31"}, "failed"),
        ("cambiar_clave", {}, {"cambiada": False}, "failed"),
    ],
)
def test_a_result_is_read_beside_what_the_call_asked_for(tool, arguments, result, outcome):
    assert Ledger(conversation(calls(tool, arguments, result))).done[0].outcome == outcome


@pytest.mark.parametrize(
    ("tool", "result", "changes"),
    [
        ("consultar_saldo", "40", False),
        ("factura_ver", "40", False),
        ("cerrar_cuenta", "hecho", True),
        ("cluster_metrics", "cpu 40%", False),
        ("log_hours", {"logged": 6}, True),
        ("order_items", [{"sku": "A"}, {"sku": "B"}], False),
        ("order_items", {"order": "A-1"}, True),
    ],
)
def test_a_tool_with_no_description_is_known_by_its_name_and_result(tool, result, changes):
    assert Ledger(conversation(calls(tool, {}, result))).done[0].action.changes == changes
