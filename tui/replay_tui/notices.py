"""What a screen says when it has nothing to list: why, and what to do next."""

from pathlib import Path

from textual.content import Content

from replay.api.triage import Overview, Query
from replay.text import count
from replay_tui.look import ACCENT, DOUBTFUL, line, text

_GETTING_STARTED = {
    "o": "open a log file or folder",
    "replay tui PATH": "the same, from the shell",
    "replay ingest PATH": "store logs for later",
    "replay demo": "see it work on sample logs",
}


def no_store(db: Path) -> Content:
    return _notice(f"There is no store at {db} yet", _GETTING_STARTED)


def reading(paths: list[str]) -> Content:
    return _notice(f"Reading and checking {', '.join(paths)}…", {"q": "quit"})


def no_conversations(words: str) -> Content:
    if words.strip():
        return _notice(f"No conversation holds “{words}”", {"esc": "clear the filter"})
    return _notice("There are no conversations", _GETTING_STARTED)


def no_findings(query: Query, overview: Overview) -> Content:
    status = "" if query.status == "all" else query.status.replace("-", " ") + " "
    others = {"v": "view other findings", "f": "triage another run, or the recordings"}
    if query.words.strip():
        steps = {"esc": "clear the filter", "enter": "keep it, and use these keys:", "2": "go to the conversations"}
        steps |= others
        return _notice(f"No {status}finding matches “{query.words}”", steps)
    if query.run:
        return _notice(f"Run {query.run} has no {status}findings", others | {"3": "see its scorecard"})
    gaps = {"unchecked conversation": overview.unchecked, "unreadable record": overview.unreadable}
    caveat = " and ".join(count(number, noun) for noun, number in gaps.items() if number)
    caveat = caveat and f"That is no pass: `replay check` names the {caveat}."
    if not overview.conversations:
        return _notice("There are no conversations", _GETTING_STARTED, caveat)
    heading = f"No {status}findings in {count(overview.conversations, 'conversation')}"
    return _notice(heading, others | {"2": "read the conversations"}, caveat)


def no_runs() -> Content:
    steps = {"r": "on a finding: replay its turn", "replay run --model M": "replay every stored conversation"}
    return _notice("There are no runs yet", steps)


def _notice(heading: str, steps: dict[str, str], caveat: str = "") -> Content:
    width = max(map(len, steps))
    lines = [line(heading, "bold"), *([text(caveat, DOUBTFUL)] if caveat else []), Content()]
    lines += [text(f"{step:<{width}}  ", f"bold {ACCENT}") + effect for step, effect in steps.items()]
    return Content("\n").join(lines)
