import json
from pathlib import Path
from threading import Event

from rich.cells import cell_len
from textual import events

from replay.api.checks import CheckOptions
from replay.store import Store
from replay.store.labels import load_labels
from tests.support.logs import calls, conversation, log, says, write_jsonl
from tests.support.logs import user as asks
from tests.tui import shop
from tests.tui.driving import DB, drive, driven


def stored(db=DB):
    with Store(db) as store:
        return {label.place.conversation: (label.verdict, label.reason, label.note) for label in load_labels(store)}


@driven()
async def test_it_opens_on_the_worst_finding_and_q_quits(user):
    assert user.reading == "quote-en"
    assert "create_quote failed: pricing service timed out after 20 s" in user.screen
    assert all(marked in user.screen for marked in ("◆    5 call", "◆    6 result", "✗    7 assistant"))
    await user.press("y")
    assert "> I've prepared your quote." in user.app.clipboard
    await user.pilot.press("q")
    assert user.app.return_code == 0


@driven()
async def test_verdicts_notes_and_undo(user):
    await user.press("c", "x", "w")
    await user.type("by phone")
    await user.press("enter", "a")
    await user.type("ask")
    await user.press("enter", "x")
    assert stored()["quote-ar"] == ("false-alarm", "", "ask")
    await user.press("w", "enter")
    assert stored() == {
        "quote-en": ("confirmed", "create_quote failed: pricing service timed out after 20 s", ""),
        "quote-ru": ("false-alarm", "by phone", ""),
        "quote-ar": ("false-alarm", "by phone", "ask"),
    }
    assert user.reading == "refusal"
    await user.press("u", "u")
    assert (user.reading, stored()["quote-ar"]) == ("quote-ar", (None, "", "ask"))
    await user.press("v")
    assert "Confirmed findings" in user.screen
    assert (user.reading, stored()["quote-ar"][0]) == ("quote-en", None)


@driven()
async def test_keys_typed_ahead_reach_the_right_findings(user):
    for name in ["c", "j", "x", "w", *"ok", "enter", "slash", *"delivery", "enter", "c"]:
        user.app.post_message(events.Key(name, name if len(name) == 1 else None))
    await user.press("n")
    assert (stored().keys(), stored()["quote-ar"][1]) == ({"quote-en", "quote-ar", "delivery"}, "ok")


@driven()
async def test_one_key_settles_a_group(user):
    await user.press("C")
    assert (len(stored()), user.reading) == (3, "refusal")
    await user.press("c", "c", "f5")
    assert "No open findings in 6 conversations" in user.screen


@driven()
async def test_a_reason_goes_to_the_last_verdicts_or_to_the_one_under_the_cursor(user):
    await user.press("w")
    assert "no verdict" in user.toasts
    await user.press("x", "X", "w", "down", "enter", "g", "l", "j", "w")
    await user.type("a test")
    await user.press("enter")
    reasons = {key: reason for key, (_, reason, _) in stored().items()}
    assert reasons == {"quote-en": "a test"} | dict.fromkeys(["quote-ru", "quote-ar"], "the wording was misread")


@driven()
async def test_filter_as_you_type(user):
    await user.press("slash")
    await user.type("счет")
    assert (user.reading, "1 open of 1" in user.screen) == ("quote-ru", True)
    await user.type("[")
    await user.type("zz")
    assert "No open finding matches “счет[zz”" in user.screen
    await user.press("escape")
    assert "5 open of 5" in user.screen


@driven(size=(120, 30))
async def test_log_text_stays_text_and_columns_stay_aligned(user):
    screens = []
    for _ in range(5):
        screens.append(user.screen)
        assert {cell_len(line) for line in user.lines} == {120}
        await user.press("n")
    assert r"Please don't email it [/b] \x1b[31mever[red]." in screens[3]


@driven()
async def test_the_mouse_chooses_rows_keys_and_tabs(user):
    await user.pilot.click("#list", offset=(10, 3))
    await user.settle()
    await user.pilot.click("KeyBar", offset=(4, 0))
    await user.settle()
    assert stored().keys() == {"quote-ru"}
    await user.pilot.click("TopBar", offset=(16, 0))
    await user.settle()
    assert user.app.current_mode == "conversations"
    await user.press("3", "enter")
    await user.pilot.click("TopBar", offset=(4, 0))
    await user.settle()
    assert user.app.current_mode == "findings"


@driven()
async def test_a_filter_that_finds_nothing_leaves_the_screen_as_it_was(user):
    before = user.screen
    await user.press("slash", "z", "z", "escape")
    assert user.screen == before


@driven()
async def test_a_conversation_with_no_finding_is_found_and_marked_as_a_miss(user):
    await user.press("2", "slash")
    await user.type("nine")
    await user.press("enter", "m", "enter")
    assert (stored().keys(), "⚑ missed" in user.screen) == ({"hours"}, True)


@driven()
async def test_the_palette_runs_a_command(user):
    await user.press("ctrl+p")
    await user.type("by tool")
    await user.press("enter")
    await user.pilot.pause()
    await user.settle()
    assert "Open findings by tool" in user.screen


def test_only_what_is_on_screen_is_laid_out_in_a_huge_conversation(store):
    stock = json.dumps([{"sku": number, "name": "Desk " * 200} for number in range(5000)])
    huge = conversation(*[asks("More?"), says("Yes.")] * 1000, calls("stock", {}, stock), says("Sent."), id="huge")
    shop.keep(store, huge, shop.claim(huge, 2002, "Sent.", "no call did this"))

    async def script(user):
        await user.press("slash")
        await user.type("huge")
        await user.press("enter", "enter", "h")
        assert f"{len(stock):,} characters" in user.screen
        await user.press("enter", "G")
        assert ("2002 assistant Sent." in user.screen, "Desk" in user.screen) == (True, True)
        assert len(user.app.screen.reader.transcript._lines) < 50

    drive(script)


def test_verdicts_on_a_log_file_are_there_the_next_time():
    path = write_jsonl("day.jsonl", log(asks("Cancel my order."), says("I have cancelled your order.")))
    arguments = {"paths": [path], "options": CheckOptions(select=["false-claim"])}

    async def first(user):
        assert "1 open of 1" in user.screen
        await user.press("c")

    async def second(user):
        assert "No open findings in 1 conversation" in user.screen

    drive(first, **arguments)
    drive(second, **arguments)


@driven(db=Path("new.db"))
async def test_with_no_store_it_says_what_to_do_and_opens_a_file(user):
    assert ("There is no store" in user.screen, Path("new.db").exists()) == (True, False)
    Path("a").write_text(json.dumps(log(asks("Hello."), says("Hello."))) + "\n{not json\n")
    await user.press("2", "o", "b", "enter")
    assert ("There is no store" in user.screen, user.toasts.startswith("b: ")) == (True, True)
    await user.press("o", "a", "enter")
    assert ("That is no pass" in user.screen, "a:2" in user.toasts) == (True, True)


def test_without_a_keyboard_the_command_says_so(cli):
    result = cli("tui", "--db", DB)
    assert (result.exit_code, "needs the keyboard" in result.stderr) == (2, True)


@driven()
async def test_the_ledger_leads_to_the_message_of_an_entry(user):
    await user.press("t", "tab", "tab", "g")
    assert "✓ succeeded" in user.screen
    await user.press("enter")
    assert user.app.screen.reader.transcript.message == 1


def test_a_slow_ledger_says_that_it_is_under_way(monkeypatch):
    ready = Event()
    monkeypatch.setattr("replay_tui.screens.reading.ledger_of", lambda case, options: ready.wait(10) and [])

    async def script(user):
        await user.pilot.press("t")
        await user.pilot.pause(0.2)
        waiting = user.screen
        ready.set()
        await user.settle()
        assert ("⟳ Ledger…" in waiting, "⟳" in user.screen) == (True, False)

    drive(script)


def test_screens_seen_before_a_change_of_theme_look_as_if_it_had_started_so(monkeypatch):
    pictures = []

    def looking_after(*keys):
        async def script(user):
            await user.press(*keys)
            for screen in "123":
                await user.press(screen)
                pictures.append([list(strip) for strip in user.app.screen._compositor.render_strips()])

        drive(script)

    looking_after("2", "1", "T")
    monkeypatch.setenv("TEXTUAL_THEME", "replay-light")
    looking_after()
    assert pictures[:3] == pictures[3:]
