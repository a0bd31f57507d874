"""What stands in for the other screens while there is no store, or logs are being read."""

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from replay_tui.screens.base import BaseScreen


class WelcomeScreen(BaseScreen):
    def __init__(self) -> None:
        super().__init__()
        self._notice = Static(id="notice")
        self.add_class("-empty")

    def body(self) -> ComposeResult:
        yield self._notice

    def show(self, notice: Content) -> None:
        self._notice.update(notice)

    async def load(self) -> None:
        """There is nothing to read yet."""
