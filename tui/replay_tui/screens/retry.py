"""The form for replaying one turn."""

from typing import ClassVar

from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Input, Label, TextArea

from replay.api.followups import Retry
from replay.text import printable
from replay_tui.screens.dialogs import Dialog

_FIELDS = {
    "model": ("Model", "a litellm name, such as openai/gpt-4.1"),
    "api_base": ("Endpoint", "default: the provider's"),
    "agent": ("or Agent", "MODULE:FUNCTION or a URL"),
}


class RetryDialog(Dialog[Retry]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+r", "accept", priority=True),
        Binding("enter", "enter", priority=True),
    ]

    def __init__(self, question: str, suggested: Retry) -> None:
        super().__init__(question)
        self._suggested = suggested
        self._inputs = {
            name: Input(printable(getattr(suggested, name)), hint, compact=True) for name, (_, hint) in _FIELDS.items()
        }
        self._prompt = TextArea(printable(suggested.prompt), compact=True, placeholder="none was recorded")
        self._unedited = self._prompt.text
        self._prompt.cursor_blink = False
        for field in self._inputs.values():
            field.cursor_blink = False

    def compose(self) -> ComposeResult:
        with self.frame("tab moves · enter or ctrl+r replays"):
            for name, field in self._inputs.items():
                yield Horizontal(Label(_FIELDS[name][0]), field, classes="field")
            yield Horizontal(Label("Prompt"), self._prompt, classes="field prompt")
            yield Button("Replay", "primary", compact=True)

    def on_mount(self) -> None:
        self.set_focus(self._inputs["agent" if self._suggested.agent else "model"])

    def on_input_changed(self, event: Input.Changed) -> None:
        """A model takes the place of an agent, and the other way round."""
        model, agent = self._inputs["model"], self._inputs["agent"]
        if event.value and event.input in (model, agent):
            (agent if event.input is model else model).value = ""

    def on_button_pressed(self) -> None:
        self.accept_click()

    async def action_enter(self) -> None:
        if self.focused is self._prompt:
            raise SkipAction  # it breaks the line
        await self.action_accept()

    def answer(self) -> Retry:
        prompt = self._suggested.prompt if self._prompt.text == self._unedited else self._prompt.text
        typed = {name: field.value.strip() for name, field in self._inputs.items()}
        return Retry(prompt=prompt, **typed)
