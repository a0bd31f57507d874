"""The keys of the screen and the pane that help was called from, and what the marks mean."""

from collections.abc import Iterator
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen, Screen
from textual.widgets import Static

from replay_tui import look
from replay_tui.keys import keys_of, spelled
from replay_tui.look import ACCENT, DOUBTFUL, mark, text

_WIDTH = 92


class HelpScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,question_mark,f1", "dismiss", priority=True),
        Binding("j", "focused.scroll_down"),
        Binding("k", "focused.scroll_up"),
        Binding("space", "focused.page_down"),
    ]

    def __init__(self, about: Screen[None]) -> None:
        super().__init__()
        self._sections = {"This screen": keys_of(about), "This pane": keys_of(about.focused) if about.focused else []}

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as box:
            box.styles.width = _WIDTH
            box.border_title, box.border_subtitle = "Help", "j k scroll · esc closes"
            yield Static(Content("\n").join(self._lines()))

    def _lines(self) -> Iterator[Content]:
        for title, bindings in self._sections.items():
            if bindings:
                yield text(title, "bold underline")
                for key in bindings:
                    keys = text(f"{' '.join(spelled(key)):>10}  ", f"bold {ACCENT}")
                    yield from look.hanging(keys, text(key.tooltip), min(self.app.size.width, _WIDTH) - 6)
                yield Content()
        yield text("Marks", "bold underline")
        for table in (look.SEVERITIES | look.VERDICTS, look.STATUSES):
            yield Content("  ").join(mark(table, state, worded=True) for state in table)
        yield text("◆ evidence  ⚑ missed fault  ✎ note  ⏎ folded", f"bold {DOUBTFUL}")
