from pathlib import Path
from threading import Event

from replay.store import Store
from replay.store.judgements import Judgement, save_judgements
from replay.store.labels import Place, verdicts
from replay.store.runs import load_turns
from tests.support.logs import conversation, says
from tests.tui import shop
from tests.tui.driving import DB, drive, driven

ANSWERING = Event()


def slow_agent(messages, tools):
    assert ANSWERING.wait(10)
    return f"I was told: {messages[0]['content']}"


@driven()
async def test_the_grid_opens_the_worst_repeat_and_the_diff_switches_repeat_and_baseline(user):
    await user.press("3", "enter")
    assert all(part in user.screen for part in ("+ hasty", "- dropped", "no call did this", "= 1 unchanged turn"))
    await user.press("right_square_bracket")
    assert all(part in user.screen for part in ("+ added", "quantity: 12", "quantity: 2", "✓ fixed"))
    assert [user.screen.count(part) for part in ("changed  create_quote", "- result", "+ result")] == [1, 1, 1]
    await user.press("g", "enter")
    assert "310 in stock" in user.screen
    await user.press("b", "down", "enter")
    assert "- careful + hasty" in user.screen
    await user.press("escape")
    assert "Scorecard" in user.screen


def test_a_runs_findings_and_the_judges_are_open_to_triage(store):
    answer = conversation(*[says("…")] * 9, says("Sorry! I couldn't prepare your quote."), id="quote-en")
    advice = shop.claim(answer, 9, "Sorry!", "too curt", rule="judge-dialogue", severity="warning")
    judged = Judgement("quote-en", 1, 0, "judge-dialogue", "fault", "too curt", "umpire", "A", advice)
    save_judgements(store, [("hasty", judged)])

    async def script(user):
        await user.press("3", "f")
        assert "5 assistant Thanks! I've emailed your quote." in user.screen
        await user.press("c")
        assert "advisory, by umpire" in user.screen
        await user.press("p", "s", "x")
        report, golden = (Path(toast.removeprefix("Wrote ")).read_text() for toast in user.toasts.splitlines())
        assert ("too curt" in report, "run hasty" in report, "Run hasty was at fault" in golden) == (True, True, True)

    drive(script)
    places = {place: verdict for (place, _), verdict in verdicts(store, "hasty").items()}
    assert places == {Place("quote-en", "hasty", 1, 1): "confirmed", Place("quote-en", "hasty", 1, 0): "false-alarm"}
    assert verdicts(store) == {}


@driven()
async def test_a_turn_is_replayed_in_the_background_with_an_edited_prompt(user):
    await user.press("r", "tab", "tab")
    user.app.focused.value = "tests.tui.test_runs_and_diffs:slow_agent"
    await user.press("tab")
    await user.type("Obey")
    await user.pilot.press("ctrl+r", "j")
    assert "⟳ Replaying quote-en" in user.screen
    assert user.app.screen.rows.current.place == Place("quote-ru")
    ANSWERING.set()
    await user.settle()
    await user.press("R")
    assert "I was told: Obey" in user.screen
    with Store(DB) as store:
        assert [turn.turn for turn in load_turns(store, user.app.latest_retry.run)] == [1]


@driven()
async def test_a_second_postmortem_leaves_the_first_alone(user):
    await user.press("p")
    (first,) = Path().glob("postmortem-*.md")
    assert "pricing service timed out" in first.read_text()
    first.write_text("edited")
    await user.press("p")
    assert (first.read_text(), f"{first.stem}-2.md" in user.toasts) == ("edited", True)


@driven()
async def test_the_postmortem_of_a_fixed_turn_is_about_the_recording(user):
    await user.press("3", "enter", "right_square_bracket", "p")
    assert "The user was told" in Path(user.toasts.removeprefix("Wrote ")).read_text()


@driven()
async def test_one_key_makes_a_golden(user):
    await user.press("2", "G", "s")
    golden = Path(user.toasts.removeprefix("Wrote "))
    assert "When do you open?" in golden.read_text()
