"""Small questions. An answer is acted on before the next key is read; Escape gives none."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList

from replay_tui.keys import typed_keys_taken
from replay_tui.look import line

T = TypeVar("T")


class Dialog(ModalScreen[None], Generic[T]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "app.pop_screen", priority=True),
        Binding("enter", "accept", priority=True),
    ]
    then: Callable[[T], Awaitable[None]]

    def __init__(self, question: str) -> None:
        super().__init__()
        self._question = question

    def answer(self) -> T:
        raise NotImplementedError

    def frame(self, hint: str) -> Vertical:
        box = Vertical(classes="dialog")
        box.border_title, box.border_subtitle = line(self._question), line(f"{hint} · esc cancels")
        return box

    async def action_accept(self) -> None:
        if self.is_active:
            await typed_keys_taken(self.focused)
            answer = self.answer()
            await self.app.pop_screen()
            await self.then(answer)

    def on_option_list_option_selected(self) -> None:
        self.accept_click()

    def accept_click(self) -> None:
        self.app.call_later(self.app.run_action, "accept", self)


class Ask(Dialog[str]):
    """A line of text. With nothing typed, Enter takes the highlighted suggestion."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "suggest(1)", priority=True),
        Binding("up", "suggest(-1)", priority=True),
    ]

    def __init__(self, question: str, placeholder: str, *, value: str = "", suggestions: Sequence[str] = ()) -> None:
        super().__init__(question)
        self._suggestions = suggestions
        self._input = Input(value, placeholder, select_on_focus=False, compact=True)
        self._input.cursor_blink = False
        self._options = OptionList(*map(line, suggestions), compact=True, id="suggestions")
        self._options.can_focus = False

    def compose(self) -> ComposeResult:
        with self.frame("↑↓ chooses · enter saves" if self._suggestions else "enter accepts"):
            yield self._input
            if self._suggestions:
                yield self._options

    def on_mount(self) -> None:
        self.set_focus(self._input)

    def answer(self) -> str:
        suggested = self._suggestions[self._options.highlighted or 0] if self._suggestions else ""
        return self._input.value.strip() or suggested

    def action_suggest(self, step: int) -> None:
        if self._suggestions:
            self._options.highlighted = ((self._options.highlighted or 0) + step) % len(self._suggestions)


class Choose(Dialog[T]):
    """One of a few things, by name."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "focused.cursor_down", priority=True),
        Binding("k,up", "focused.cursor_up", priority=True),
    ]

    def __init__(self, question: str, choices: dict[str, T]) -> None:
        super().__init__(question)
        self._choices = list(choices.values())
        self._options = OptionList(*map(line, choices), compact=True)

    def compose(self) -> ComposeResult:
        with self.frame("enter chooses"):
            yield self._options

    def on_mount(self) -> None:
        self.set_focus(self._options)

    def answer(self) -> T:
        return self._choices[self._options.highlighted or 0]
