"""What can be done with whatever is under the cursor: copy it, keep it as a golden, replay it, write it up."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType

from replay.api.followups import Retry, keep_as_golden, retry_turn, suggest_retry, write_up
from replay.api.triage import Place, Store
from replay.errors import ReplayError
from replay.findings import Finding
from replay_tui.keys import key
from replay_tui.screens.base import BaseScreen
from replay_tui.screens.retry import RetryDialog


@dataclass(frozen=True)
class Target:
    place: Place
    turn: int | None  # None where the assistant never answered
    finding: Finding | None
    text: str  # what is copied


class ActingScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("r", "replay", "Replay", "Replay this turn with another model or an edited prompt", show=True),
        key("R", "show_replay", "Last replay", "Show the diff of the turn that was replayed last"),
        key("s", "golden", "Golden", "Save the conversation as a golden", show=True),
        key("p", "postmortem('md')", "Postmortem", "Write a postmortem in Markdown", show=True),
        key("P", "postmortem('html')", "Postmortem page", "Write a postmortem as one HTML page"),
        key("y", "copy", "Copy", "Copy the finding, message or turn under the cursor", show=True),
    ]

    async def target(self) -> Target:
        raise NotImplementedError

    async def fault(self) -> Target:
        """What a golden or a postmortem is about."""
        return await self.target()

    async def action_copy(self) -> None:
        self.app.copy_to_clipboard((await self.target()).text)
        self.host.say("Copied")

    async def action_golden(self) -> None:
        target = await self.fault()

        def write(store: Store) -> Path:
            return keep_as_golden(store, target.place, target.finding, self.host.options)

        self.host.in_background("Making a golden", write, self._wrote)

    async def action_postmortem(self, suffix: str) -> None:
        target = await self.fault()

        def write(store: Store) -> Path:
            return write_up(store, target.place, target.finding, suffix, self.host.options)

        self.host.in_background("Writing a postmortem", write, self._wrote)

    async def action_replay(self) -> None:
        target = await self.target()
        key, turn = target.place.conversation, target.turn
        if turn is None:
            raise ReplayError("the assistant answered no turn of this conversation")

        async def replayed(outcome: tuple[str, str]) -> None:
            run, status = outcome
            self.host.latest_retry = Place(key, run, turn)
            self.host.edits += 1
            self.host.tell(f"{key} turn {turn}: {status}. R shows the diff.")

        async def start(retry: Retry) -> None:
            job = partial(retry_turn, key=key, turn=turn, retry=retry, options=self.host.options)
            self.host.in_background(f"Replaying {key}", job, replayed)

        suggested = await self.host.backend.ask(lambda triage: suggest_retry(triage.store, target.place))
        await self.ask(RetryDialog(f"Replay turn {turn} of {key}", suggested), start)

    async def action_show_replay(self) -> None:
        if (place := self.host.latest_retry) is None:
            raise ReplayError("no replay has finished yet; r replays this turn")
        self.host.clear_notifications()  # they would cover its heading
        await self.host.open_diff(place, place.turn)

    async def _wrote(self, path: Path) -> None:
        self.host.tell(f"Wrote {path}")
