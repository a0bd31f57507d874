"""What every screen has: the bars, and the keys that work everywhere."""

from collections.abc import Awaitable, Callable, Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from replay_tui.keys import key
from replay_tui.screens.dialogs import Ask, Dialog
from replay_tui.screens.help import HelpScreen
from replay_tui.widgets.bars import KeyBar, TopBar

if TYPE_CHECKING:
    from replay_tui.app import ReplayApp

T = TypeVar("T")


class BaseScreen(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    ALLOW_IN_MAXIMIZED_VIEW = "TopBar, KeyBar, .-textual-system"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("1", "app.switch_mode('findings')", "Findings", "Go to the findings"),
        key("2", "app.switch_mode('conversations')", "Conversations", "Go to the conversations, and search them"),
        key("3", "app.switch_mode('runs')", "Runs", "Go to the runs: scorecard, grid and diffs"),
        key("tab", "app.focus_next", "Next pane", "Go to the next pane"),
        key("z", "zoom", "Zoom", "Let this pane fill the screen, or put it back"),
        key("o", "open_logs", "Open logs", "Ingest a log file or folder, and show it"),
        key("f5", "app.reload", "Reload", "Read the store again"),
        key("T", "app.toggle_dark", "Light or dark", "Switch between the light and the dark theme"),
        key("ctrl+p", "app.command_palette", "Commands", "Find any command by name"),
        key("question_mark,f1", "help", "Help", "Show the keys", show=True),
        key("q,ctrl+c", "app.leave", "Quit", "Quit; every verdict is already stored", show=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.top_bar = TopBar()
        self._loaded: object = None

    @cached_property
    def host(self) -> "ReplayApp":
        """Unlike `app`, it is still there for background work once the screen is closed."""
        return cast("ReplayApp", self.app)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    async def load(self) -> None:
        """Read the store, and show it."""
        raise NotImplementedError

    async def follow(self) -> None:
        """Show what has arrived in the store, where that need not disturb the reader."""
        if self._loaded != self.version():
            self.catch_up()

    def commands(self) -> Iterable[tuple[str, str]]:
        """What the palette offers besides the keys: titles, and actions of this screen."""
        return ()

    def compose(self) -> ComposeResult:
        yield self.top_bar
        yield from self.body()
        yield KeyBar()

    def on_screen_resume(self) -> None:
        self.catch_up()

    def catch_up(self) -> None:
        self.top_bar.show(self.host.status)
        if self._loaded != (version := self.version()):
            self._loaded = version
            self.start(self.load, "load")

    def version(self) -> object:
        """The screen loads again when this has changed."""
        return self.host.loads

    def start(self, work: Callable[[], Awaitable[None]], group: str) -> None:
        """Do it in the background, in place of earlier work of its group."""
        job: Callable[[], Any] = partial(self.host.attempt, work)
        self.run_worker(job, group=group, exclusive=True)

    async def ask(self, dialog: Dialog[T], then: Callable[[T], Awaitable[None]]) -> None:
        dialog.then = then
        await self.app.push_screen(dialog)

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.focused, container=False)

    async def action_open_logs(self) -> None:
        await self.ask(Ask("Open logs", "the path of a file or folder"), self.host.open_typed_path)

    async def action_help(self) -> None:
        await self.app.push_screen(HelpScreen(self))
