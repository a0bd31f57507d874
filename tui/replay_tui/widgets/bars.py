"""The line at the top of a screen, and the one at the bottom."""

from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from replay_tui.keys import keys_of, spelled
from replay_tui.look import ACCENT, MUTED, fit, spread, text

TABS = ("findings", "conversations", "runs")


class Bar(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False

    def action_press(self, action: str) -> None:
        """Queued like a key. Run here, an action that closes this screen would wait for itself for ever."""
        self.app.call_later(self.app.run_action, action, self.screen)


class TopBar(Bar):
    """The tabs, and what is open or under way."""

    def __init__(self) -> None:
        super().__init__()
        self._status = Content()

    def show(self, status: Content) -> None:
        self._status = status
        self.refresh()

    def render(self) -> Content:
        tabs = Content().join(self._tab(number, name) for number, name in enumerate(TABS, 1))
        room = self.size.width - tabs.cell_length - 2
        return tabs + " " + fit(self._status, room).rstrip().right(room)

    def _tab(self, number: int, name: str) -> Content:
        style = "bold reverse $text-primary" if name == self.app.current_mode else MUTED
        return _clickable(text(f" {number} {name.title()} ", style), f"app.switch_mode({name!r})")


class KeyBar(Bar):
    """The screen's main keys, as many as fit. Help and Quit always do."""

    def render(self) -> Content:
        *others, help_key, quit_key = (
            _clickable(text(f" {spelled(key)[0]}", f"bold {ACCENT}") + f" {key.description} ", key.action)
            for key in keys_of(self.screen)
            if key.show
        )
        fixed = help_key + quit_key
        while sum(entry.cell_length for entry in others) + fixed.cell_length >= self.size.width and others:
            others.pop()
        return spread(Content().join(others), fixed, self.size.width)


def _clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": f"press({action!r})"}))
