"""How to replay, and so which turns."""

from dataclasses import dataclass

from replay.conversation import Tool, Turn
from replay.engine.cache import CachePolicy
from replay.engine.injection import injection_for
from replay.engine.results import Injection, Mode, Provocation
from replay.ledger import Ledger

Scene = tuple[Turn, Injection | None]


@dataclass(frozen=True)
class RunSettings:
    prompt: str | None = None
    repeats: int = 1
    concurrency: int = 8
    max_steps: int = 30
    cache: CachePolicy = "auto"
    retries: int = 4
    mode: Mode = "turn"
    inject: Provocation | None = None
    seed: int = 0
    tools: list[Tool] | None = None  # offered in place of the recorded ones
    turns: frozenset[int] | None = None  # only these; in conversation mode, those that lead to them too

    def chains(self, recording: Ledger) -> list[list[Scene]]:
        """The turns to replay. Those of one chain share the candidate's history."""
        scenes = [
            (turn, injection_for(self.inject, self.seed, recording, turn) if self.inject else None)
            for turn in recording.conversation.turns()
        ]
        chosen = [
            (turn, injection)
            for turn, injection in scenes
            if (injection or not self.inject) and (self.turns is None or turn.number in self.turns)
        ]
        if self.mode == "turn" or not chosen:
            return [[scene] for scene in chosen]
        last = chosen[0 if self.inject else -1]  # what the user said after a change assumes that it was made
        return [[*((turn, None) for turn, _ in scenes[: last[0].number]), last]]
