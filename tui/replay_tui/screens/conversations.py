"""Every conversation, with or without findings, and full-text search."""

from replay.api.triage import PAGE, Listed, Place
from replay.findings import Finding
from replay.text import count
from replay_tui import notices
from replay_tui.screens.reading import ReadingScreen
from replay_tui.widgets.lists import ConversationList
from replay_tui.widgets.pager import Pager

_MOST_ARRIVALS = 10 * PAGE


class ConversationsScreen(ReadingScreen):
    def __init__(self) -> None:
        self.rows = ConversationList(id="list")
        self.rows.border_title = "Last ingested first"
        super().__init__(self.rows, "words of a message, a call or a result")
        self._more = False
        self._loads = 0  # the host's, when the list was made

    async def load(self) -> None:
        """The cursor keeps its conversation. Should that be far down by now, the list stays as it is."""
        words, here = self.filter.value, self.rows.current
        kept = here.key if here and (words, self.host.loads) == (self.words, self._loads) else None
        self.rows.border_subtitle = "searching…"
        listed = await self._page(words, 0)
        while kept and self._more and all(row.key != kept for row in listed):
            if len(listed) > self.rows.index + _MOST_ARRIVALS:
                self._show(list(self.rows.blocks), None)
                self.host.say("The store has changed; f5 reads it again")
                return
            listed += await self._page(words, len(listed))
        keys = [row.key for row in listed]
        here = self.rows.current if words == self.words else None  # it may have moved meanwhile
        self.words, self._loads = words, self.host.loads
        self._show(listed, keys.index(here.key) if here and here.key in keys else 0)
        self.show_notice(None if listed else notices.no_conversations(words))
        self.read_chosen()

    def version(self) -> object:
        return self.host.loads, self.host.arrivals["logs"], self.host.arrivals["verdicts"]

    async def chosen(self) -> tuple[Place, Finding | None] | None:
        return (Place(self.rows.current.key), None) if self.rows.current else None

    def on_screen_resume(self) -> None:
        self.read_chosen()  # its verdicts may have changed

    def on_pager_moved(self, event: Pager.Moved) -> None:
        near_the_end = self.rows.index + self.rows.size.height >= len(self.rows.blocks)
        if self._more and near_the_end and self.words == self.filter.value:
            self.start(self._load_more, "load")

    async def _load_more(self) -> None:
        listed = self.rows.blocks
        self._show([*listed, *await self._page(self.words, len(listed))], None)

    async def _page(self, words: str, offset: int) -> list[Listed]:
        page = await self.host.backend.ask(lambda triage: triage.conversations(words, self.host.keys, offset))
        self._more = len(page) == PAGE
        return page

    def _show(self, listed: list[Listed], index: int | None) -> None:
        self.rows.set_blocks(listed, index)
        self.rows.border_subtitle = f"the first {len(listed):,}" if self._more else count(len(listed), "conversation")
