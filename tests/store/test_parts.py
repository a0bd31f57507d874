"""Parts of one conversation that come in separate runs of `ingest`."""

import json
from itertools import permutations

import pytest

from replay.api.checks import CheckOptions
from replay.api.storing import Store, findings_of, ingest
from replay.importers import read_logs
from replay.store.conversations import all_conversations
from tests.support.logs import SHARED, needs_shared, write_jsonl
from tests.support.spans import export, quoting

SAID = [
    {"role": "user", "content": "Cancel order A-100, please."},
    {"role": "tool", "tool": "cancel_order", "arguments": {"order_id": "A-100"}, "result": "ok"},
    {"role": "user", "content": "Is it done?"},
    {"role": "assistant", "content": "One moment."},
    {"role": "user", "content": "Is it done?"},
    {"role": "tool", "tool": "get_order", "arguments": {"order_id": "A-100"}, "result": "found"},
    {"role": "assistant", "content": "I've cancelled order A-100."},
]
UNTIMED = [row | {"chat_id": "c"} for row in SAID]
ROWS = [row | {"timestamp": f"2026-03-01T10:0{minute}:00Z"} for minute, row in enumerate(UNTIMED)]


def stored_after(*parts, journals=()):
    """Each conversation with the kinds of its findings."""
    with Store("s.db") as store:
        for number, part in enumerate(parts):
            journal = write_jsonl("ran.jsonl", *journals[number]) if journals and journals[number] else None
            ingest(store, [write_jsonl("part.jsonl", *part)], CheckOptions(journal=journal))
        return [(each, [finding.kind for finding in findings_of(store, key)]) for key, each in all_conversations(store)]


def told(conversation):
    return [(message.role, message.text, message.calls, message.mark) for message in conversation.messages]


def at_once(records):
    (whole,) = read_logs([write_jsonl("whole.jsonl", *records)])
    return told(whole)


@pytest.mark.parametrize(
    "parts", [*permutations([ROWS[:2], ROWS[2:4], ROWS[4:]]), (ROWS[:4], ROWS[2:]), (ROWS[4:], ROWS)]
)
def test_rows_are_joined_in_any_order_and_once(parts):
    ((whole, kinds),) = stored_after(*parts, *parts)
    assert (told(whole), kinds) == (at_once(ROWS), [])


def test_a_refusal_in_the_earlier_part_binds_the_later():
    refusal = ROWS[0] | {"content": "Do not cancel order A-100."}
    assert [kinds for _, kinds in stored_after([refusal], ROWS[1:])] == [["user-refused"]]


def test_another_version_of_the_same_rows_is_no_part():
    other_day = [row | {"timestamp": row["timestamp"].replace("03-01", "01-03")} for row in ROWS]
    assert [told(each) for each, _ in stored_after(ROWS, other_day)] == [at_once(ROWS)]


@pytest.mark.parametrize("parts", permutations([UNTIMED[:4], UNTIMED[4:]]))
def test_parts_with_no_times_are_both_kept_and_neither_is_accused(parts):
    stored = stored_after(*parts)
    assert sorted(kinds[:1] for _, kinds in stored) == [[], ["unverifiable"]]
    assert stored_after(*parts) == stored


@pytest.mark.parametrize("second", [[], [ROWS[5]]])
def test_each_part_keeps_its_journal(second):
    entries = [[{key: row[key] for key in row if key != "role"} for row in part] for part in ([ROWS[1]], second)]
    ((whole, kinds),) = stored_after(ROWS[:4], ROWS[4:], journals=entries)
    assert (len(whole.journal), kinds) == (1 + len(second), [])


@pytest.mark.parametrize("cut", range(1, 5))
def test_spans_are_joined_wherever_they_are_cut(cut):
    spans = quoting("c")
    ((whole, kinds),) = stored_after([export(*spans[:cut])], [export(*spans[cut:])])
    assert (whole.id, told(whole), kinds) == ("c", at_once([export(*spans)]), [])


@needs_shared
@pytest.mark.parametrize("name", ["openllmetry.json", "otel_vercel_legacy.json", "otel_genai_openai.json"])
@pytest.mark.parametrize("cut", [1, 2, 6])
def test_a_tool_span_that_comes_apart_from_its_request_ran_once(name, cut):
    lines = (SHARED / "formats" / name).read_text()
    scopes = (scope for resource in json.loads(lines)["resourceSpans"] for scope in resource["scopeSpans"])
    spans = sorted((span for scope in scopes for span in scope["spans"]), key=lambda span: int(span["endTimeUnixNano"]))
    ((whole, kinds),) = stored_after([export(*spans[:cut])], [export(*spans[cut:])])
    assert sum(len(message.calls) for message in whole.messages) == 4
    assert {"call-failed", "user-refused"} <= set(kinds)
