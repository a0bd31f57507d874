"""Fragments that wait in a temporary file give what they would have given in memory."""

import json
import sqlite3
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.errors import ReplayError
from replay.importers import piles, read_logs
from tests.support.logs import SHARED, calls, needs_shared, says, user
from tests.support.spans import export, quoting


def hold_nothing(patch):
    for name, value in {"HELD_BYTES": 0, "HELD_KEYS": 1, "_WEIGHED": 2}.items():
        patch.setattr(piles, name, value)


def requests(name, named, words=1):
    messages = [
        *user("Hi"),
        *says("Hello"),
        *user(f"Quote {name}" * words),
        *calls("quote", {}, "ok", name),
        *says("Ok"),
    ]
    body = {"metadata": {"session_id": name}} if named else {}
    replies = [(at, reply) for at, reply in enumerate(messages) if reply["role"] == "assistant"]
    return [
        {"request": body | {"messages": messages[:at]}, "response": reply, "id": f"{name}/{at}"}
        for at, reply in replies
    ]


LOGS = {
    "spans": lambda name, words: [export(span) for span in quoting(name, "x " * 9 * words)],
    "requests": lambda name, words: requests(name, True, words),
    "unnamed requests": lambda name, words: requests(name, False, words),
    "rows": lambda name, words: [{"chat_id": name, "role": role, "text": name * words} for role in ("user", "bot")],
}


def interleaved(folder, kind, count, words=1):
    each = [LOGS[kind](f"c{number:03}", words) for number in range(count)]
    (path := folder / "log").write_text("\n".join(json.dumps(one) for step in zip(*each, strict=True) for one in step))
    return path


@given(
    st.lists(st.tuples(st.sampled_from(["a", "b", ("a", ""), "\udc80"]), st.tuples(st.integers(0, 2), st.booleans())))
)
def test_a_pile_on_disk_gives_the_same_order(added):
    def orders():
        pile = piles.Pile()
        for number, (key, rank) in enumerate(added):
            pile.append(number, key, rank)
        return list(pile), list(pile.ranked()), list(pile.groups())

    held = orders()
    with pytest.MonkeyPatch.context() as patch:
        hold_nothing(patch)
        assert orders() == held


@pytest.mark.parametrize("kind", LOGS)
def test_interleaved_conversations_come_back_the_same(tmp_path, monkeypatch, kind):
    path = interleaved(tmp_path, kind, 7)
    held = list(read_logs([path]))
    hold_nothing(monkeypatch)
    assert (list(read_logs([path])), len(held)) == (held, 7)


@needs_shared
def test_every_producers_log_comes_back_the_same(monkeypatch):
    held = list(read_logs([SHARED / "formats"]))
    hold_nothing(monkeypatch)
    assert list(read_logs([SHARED / "formats"])) == held


@pytest.mark.parametrize("kind", LOGS)
def test_memory_does_not_grow_with_the_log(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(piles, "HELD_BYTES", 50_000)
    list(read_logs([interleaved(tmp_path, kind, 30, 2000)]))  # loads the modules
    path = interleaved(tmp_path, kind, 150, 4000)
    tracemalloc.start()
    count = sum(1 for _ in read_logs([path]))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (count, peak < path.stat().st_size / 2) == (150, True)


def test_a_full_temporary_folder_is_a_clear_error(tmp_path, monkeypatch):
    def small(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 5")
        return connection

    hold_nothing(monkeypatch)
    monkeypatch.setattr(sqlite3, "connect", small)
    with pytest.raises(ReplayError, match=r"disk is full.*TMPDIR"):
        list(read_logs([interleaved(tmp_path, "rows", 9, 2000)]))
