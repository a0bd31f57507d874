"""The application: its screens, what they share, and the work that outlasts any one of them."""

import asyncio
import os
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from textual.actions import ActionParseResult
from textual.app import App, SystemCommand
from textual.content import Content
from textual.dom import DOMNode
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.timer import Timer

from replay.api.checks import CheckOptions
from replay.api.triage import Overview, Place, Store, Topic, Triage, open_logs
from replay.errors import ReplayError
from replay.text import count, one_line, printable
from replay_tui import notices
from replay_tui.backend import Backend
from replay_tui.keys import keys_of, spelled
from replay_tui.look import ACCENT, DOUBTFUL, MUTED, line
from replay_tui.screens.base import BaseScreen
from replay_tui.screens.conversations import ConversationsScreen
from replay_tui.screens.diff import DiffScreen
from replay_tui.screens.findings import FindingsScreen
from replay_tui.screens.runs import RunsScreen
from replay_tui.screens.welcome import WelcomeScreen
from replay_tui.themes import DARK, LIGHT

T = TypeVar("T")

_SAYING_SECONDS = 5
_FOLLOWING_SECONDS = 2
_SLOW_SECONDS = 0.02
_FRAME_SECONDS = 0.02


class ReplayApp(App[ReplayError]):
    """It exits with the error, where the store or the logs that it was started on cannot be opened."""

    TITLE = "replay"
    CSS_PATH = "app.tcss"
    MODES: ClassVar[dict[str, str | Callable[[], Screen[Any]]]] = {
        "findings": FindingsScreen,
        "conversations": ConversationsScreen,
        "runs": RunsScreen,
        "welcome": WelcomeScreen,
    }

    def __init__(self, db: Path, paths: Sequence[str] = (), options: CheckOptions | None = None) -> None:
        super().__init__()
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        preferred = os.environ.get("TEXTUAL_THEME", "")
        self.theme = preferred if preferred in self.available_themes else DARK.name
        self.backend = Backend(db)
        self.options = options or CheckOptions()
        self.overview = Overview(0, 0, 0)
        self.keys: list[str] | None = None  # the conversations of the logs that were opened; None: the whole store
        self.loads = 0  # times that logs were opened or the store was read anew
        self.arrivals: Counter[Topic] = Counter()  # times that another process was seen to have changed each
        self.edits = 0  # verdicts given and turns replayed
        self.latest_retry: Place | None = None
        self._paths = list(paths)
        self._jobs: list[str] = []
        self._saying = ""
        self._silence: Timer | None = None
        self._opened = False
        self._parsed_theme = ""

    @property
    def status(self) -> Content:
        if self._saying:
            return line(self._saying, f"bold {ACCENT}")
        if self._jobs:
            return line(f"⟳ {', '.join(self._jobs)}…", ACCENT)
        gaps = {"unchecked": self.overview.unchecked, "unreadable": self.overview.unreadable}
        parts = [line(count(self.overview.conversations, "conversation"), MUTED)]
        parts += [line(f"{number:,} {gap}", DOUBTFUL) for gap, number in gaps.items() if number]
        return Content(" · ").join(parts) if self._opened else Content()

    async def on_mount(self) -> None:
        # Queued like a key, so that the list never changes in the middle of an action.
        self.set_interval(_FOLLOWING_SECONDS, partial(self.call_later, self.attempt, self._follow))
        if self._paths:
            await self._welcome(notices.reading(self._paths))
            self.run_worker(self._start())
        elif self.backend.db.exists():
            await self._start()
        else:
            await self._welcome(notices.no_store(self.backend.db))

    def on_unmount(self) -> None:
        self.backend.close()

    async def attempt(self, work: Callable[[], Awaitable[T]]) -> T | None:
        """An error is shown, and the sitting goes on."""
        try:
            return await work()
        except (ReplayError, OSError) as error:
            self.tell(str(error), "error")
        except Exception as error:
            if os.environ.get("REPLAY_DEBUG"):
                raise
            self.tell(f"internal error, {error!r}; REPLAY_DEBUG=1 shows where", "error")
        return None

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        return await self.attempt(partial(super().run_action, action, default_namespace, namespaces)) is not False

    def delay_update(self, delay: float = 0.005) -> None:
        """Textual holds back the first frame of another screen, by default for as long as a key may take."""
        super().delay_update(delay)

    def refresh_css(self, animate: bool = True) -> None:
        """Textual parses it all again, twice, for each screen that it opens. Only another theme needs that."""
        if self._parsed_theme != self.theme:
            self._parsed_theme = self.theme
            super().refresh_css(animate)

    def say(self, words: str) -> None:
        """In the top bar, for a moment."""
        self._saying = words
        if self._silence:
            self._silence.stop()
        self._silence = self.set_timer(_SAYING_SECONDS, partial(self.say, "")) if words else None
        self._show_status()

    def tell(self, words: str, severity: SeverityLevel = "information") -> None:
        """In a toast, for what must not be missed."""
        title = "Not done" if severity == "error" else ""
        self.notify(printable(one_line(words, 600)), title=title, severity=severity, markup=False, timeout=8)

    async def save(self, change: Callable[[Triage], T]) -> T:
        """The next key waits for it, so the top bar tells when it is slow: a large group, or another writer."""
        slow = asyncio.get_running_loop().call_later(_SLOW_SECONDS, self.say, "⟳ Saving…")
        try:
            return await self.backend.ask(change)
        except ReplayError:
            self.say("")
            raise
        finally:
            slow.cancel()

    def in_background(self, doing: str, job: Callable[[Store], T], then: Callable[[T], Awaitable[None]]) -> None:
        async def finish() -> None:
            try:
                await then(await self.backend.work(job))
            finally:
                self._jobs.remove(doing)
                self._show_status()

        self._jobs.append(doing)
        self.say("")
        self.run_worker(self.attempt(finish))

    async def open_typed_path(self, path: str) -> None:
        if path:
            job = partial(open_logs, paths=[str(Path(path).expanduser())], options=self.options)
            self.in_background(f"Reading {path}", job, self._show_logs)

    async def open_diff(self, place: Place, turn: int | None, conversations: Sequence[str] = ()) -> None:
        """A recording is compared with its latest run."""
        if not place.run:
            if not (runs := await self.backend.ask(lambda triage: triage.runs(place.conversation))):
                raise ReplayError("no run has this conversation yet; r replays its turn")
            place = Place(place.conversation, runs[-1])
        await self.push_screen(DiffScreen(place, turn, conversations))

    async def triage_run(self, run: str) -> None:
        await self.switch_mode("findings")
        if isinstance(self.screen, FindingsScreen):
            self.screen.look_for(replace(self.screen.wanted, run=run))

    async def action_switch_mode(self, mode: str) -> None:
        if self._opened:
            while len(self.screen_stack) > 1:
                await self.pop_screen()  # the diffs
            await self.switch_mode(mode)

    async def action_reload(self) -> None:
        if not self._opened:
            if self.backend.db.exists() and not self._paths:
                await self._start()
            return
        await self.backend.ask(Triage.forget_runs)
        if self.keys is None:
            self.overview = await self.backend.ask(Triage.overview)
        self.loads += 1
        if isinstance(self.screen, BaseScreen):
            self.screen.catch_up()

    def action_toggle_dark(self) -> None:
        """Styling and painting every widget anew is slow, so the top bar answers first."""

        def switch() -> None:
            self.theme = (LIGHT if self.current_theme.dark else DARK).name
            self.say("")

        self.say("⟳ Switching theme…")
        self.set_timer(_FRAME_SECONDS, switch)

    async def action_leave(self) -> None:
        warning = f"Still at work: {', '.join(self._jobs)}. q again quits"
        if self._jobs and self._saying != warning:
            self.say(warning)
        else:
            self.exit()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        def performing(action: str) -> Callable[[], Awaitable[bool]]:
            return partial(self.run_action, action, screen)

        for binding in keys_of(screen):
            explanation = f"{binding.tooltip} ({spelled(binding)[0]})"
            yield SystemCommand(binding.description, explanation, performing(binding.action))
        for title, action in screen.commands() if isinstance(screen, BaseScreen) else ():
            yield SystemCommand(title, "", performing(action))
        yield SystemCommand("Theme", "Choose among all the themes", self.action_change_theme)

    async def _follow(self) -> None:
        busy = any(not worker.is_finished for worker in self.workers if worker.node is not self or not self._opened)
        if busy or not self.screen_stack or not isinstance(screen := self.screen, BaseScreen):
            return
        if not self._opened:
            await self.action_reload()
            return
        self.arrivals.update(changed := await self.backend.ask(Triage.arrivals))
        if "logs" in changed and self.keys is None:
            had, self.overview = self.overview, await self.backend.ask(Triage.overview)
            self._show_status()
            if self.overview.conversations < had.conversations:  # what was pruned must not stay on view
                await self.action_reload()
                return
        await screen.follow()

    async def _start(self) -> None:
        try:
            if self._paths:
                await self._show_logs(
                    await self.backend.work(partial(open_logs, paths=self._paths, options=self.options))
                )
            else:
                await self._show_logs((None, await self.backend.ask(Triage.overview)))
        except (ReplayError, OSError) as error:
            self.exit(ReplayError(str(error)))

    async def _show_logs(self, opened: tuple[list[str] | None, Overview]) -> None:
        self.keys, self.overview = opened
        self.loads += 1
        self._opened = True
        if self.screen_stack and isinstance(self.screen, FindingsScreen):
            self.screen.catch_up()
        await self.switch_mode("findings")
        if self.overview.first_problem:
            self.tell(f"Not all could be read. {self.overview.first_problem}", "warning")

    async def _welcome(self, notice: Content) -> None:
        await self.switch_mode("welcome")
        if isinstance(self.screen, WelcomeScreen):
            self.screen.show(notice)

    def _show_status(self) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, BaseScreen):
                screen.top_bar.show(self.status)
