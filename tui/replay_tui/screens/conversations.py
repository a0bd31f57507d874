"""Every conversation, with or without findings, and full-text search."""

from replay.api.triage import PAGE, Listed, Place
from replay.findings import Finding
from replay_tui import notices
from replay_tui.screens.reading import ReadingScreen
from replay_tui.widgets.lists import ConversationList
from replay_tui.widgets.pager import Pager


class ConversationsScreen(ReadingScreen):
    def __init__(self) -> None:
        self.rows = ConversationList(id="list")
        self.rows.border_title = "Conversations, the last ingested first"
        super().__init__(self.rows, "words of a message, a call or a result")
        self._more = False

    async def load(self) -> None:
        words = self.filter.value
        self.rows.border_subtitle = "searching…"
        listed = await self._page(words, 0)
        keys = [row.key for row in listed]
        kept = self.rows.current.key if self.rows.current and words == self.words else None
        self.words = words
        self._show(listed, keys.index(kept) if kept in keys else 0)
        self.show_notice(None if listed else notices.no_conversations(words))
        self.read_chosen()

    def version(self) -> object:
        return self.host.loads, self.host.arrivals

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
        self.rows.border_subtitle = f"the first {len(listed):,}" if self._more else f"{len(listed):,}"
