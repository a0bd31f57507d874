"""The TUI on a store that other processes write to."""

import asyncio
import sys
from pathlib import Path

import pytest

from replay.api.pruning import prune
from replay.store import Store
from replay.store.findings import findings_of
from replay.store.labels import Place, label_finding, load_labels, save_labels
from tests.support.logs import calls, log, says, write_jsonl
from tests.support.logs import user as asks
from tests.tui import shop
from tests.tui.driving import DB, driven

FAILED = asks("Create a quote."), calls("create_quote", {}, {"error": "down"}), says("I've created your quote.")


@pytest.fixture(autouse=True)
def _follow_quickly(monkeypatch):
    monkeypatch.setattr("replay_tui.app._FOLLOWING_SECONDS", 0.2)


def arrive(key, db=DB):
    with Store(db) as store:
        shop.failed_quote(store, key, "Quote me 12.", "I've prepared your quote.", "I've prepared your quote.")


def judged():
    with Store(DB) as store:
        return {label.place.conversation for label in load_labels(store)}


async def until(user, words):
    async with asyncio.timeout(20):
        while words not in user.screen:
            await user.pilot.pause(0.05)
    await user.settle()


@driven()
async def test_new_findings_appear_and_the_cursor_keeps_its_own(user):
    await user.press("c")
    arrive("late")
    await until(user, "1 new finding")
    assert user.reading == "quote-ru"
    await user.press("c")
    assert judged() == {"quote-en", "quote-ru"}
    await user.press("u", "u")
    assert (user.reading, judged()) == ("quote-en", set())


@driven()
async def test_a_dialog_is_answered_for_the_finding_that_it_was_opened_on(user):
    await user.press("x", "w")
    arrive("late")
    await user.pilot.pause(0.5)
    await user.press("enter")
    await until(user, "1 new finding")
    assert (user.reading, judged()) == ("quote-ru", {"quote-en"})


@driven()
async def test_what_is_pruned_leaves_the_screen(user):
    with Store(DB) as store:
        prune(store, [user.reading])
    async with asyncio.timeout(20):
        while user.reading == "quote-en":
            await user.pilot.pause(0.05)
    assert "quote-en" not in user.screen


@driven()
async def test_the_conversations_follow_the_store(user):
    await user.press("2", "j")
    arrive("late")
    await until(user, "late  ")
    assert user.reading == "quote-ru"


@driven(size=(130, 38))
async def test_the_grid_and_a_diff_follow_the_store_and_keep_their_place(user):
    await user.press("3")
    with Store(DB) as store:
        shop.replayed(store, "careful", [([says("One moment.")], [])])  # made again, it is now the last
        shop.replayed(store, "terse", [([says("No.")], [])])
    await until(user, "hasty, run 1 of 3")
    await user.press("enter")
    with Store(DB) as store:
        shop.replayed(store, "hasty", [([says("First.")], []), ([says("Second.")], [])])
    await until(user, "Second.")


@driven()
async def test_a_runs_findings_follow_the_store(user):
    await user.press("3", "f")
    lie = [says("Thanks! I've emailed your quote.")], ["I've emailed your quote."]
    with Store(DB) as store:
        shop.replayed(store, "hasty", [lie] * 3)
    await until(user, "3 open of 3")


@driven()
async def test_a_colleagues_verdict_takes_its_finding_off_the_list(user):
    with Store(DB) as store:
        save_labels(store, [label_finding(Place("refusal"), findings_of(store, "refusal")[0], "confirmed")])
    await until(user, "4 open of 4")


@driven(db=Path("later.db"))
async def test_a_store_that_is_made_later_is_opened(user):
    assert "There is no store" in user.screen
    arrive("first", "later.db")
    await until(user, "1 open of 1")
    assert user.reading == "first"


@driven()
async def test_two_ingests_and_the_tui_share_the_store(user):
    ingest = [sys.executable, "-m", "replay", "ingest", "--db", DB, "--select", "false-claim", "--jobs", "1"]
    files = [write_jsonl(name, *(log(*FAILED, id=f"{name}{n}") for n in range(250))) for name in "ab"]
    running = [await asyncio.create_subprocess_exec(*ingest, file, stdout=asyncio.subprocess.DEVNULL) for file in files]
    while any(process.returncode is None for process in running):
        await user.press("c", "u")
    await user.press("c")
    await until(user, "504 open of")
    async with asyncio.timeout(20):
        while user.app.overview.conversations != 506:  # counted before the list, so it may be one look behind
            await user.pilot.pause(0.05)
    assert [process.returncode for process in running] == [0, 0]
    assert (judged(), user.toasts) == ({"quote-en"}, "")
