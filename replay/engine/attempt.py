"""One answer of a run, in the conversation that led to it."""

from msgspec import Struct
from msgspec.structs import replace

from replay.conversation import Conversation, Message
from replay.engine.judging import transcript
from replay.engine.results import Answer, ReplayedTurn, Run
from replay.errors import ReplayError


class Attempt(Struct, frozen=True):
    run: Run
    recording: Conversation
    chain: list[ReplayedTurn]  # the answer's turn, after those of the candidate's own that were its history

    @property
    def turn(self) -> ReplayedTurn:
        return self.chain[-1]

    def seen(self) -> Conversation:
        """As the rules judged it."""
        tools = self.recording.tools if self.run.tools is None else self.run.tools
        return replace(self.recording, messages=transcript(self.recording, self.chain), tools=tools, journal=None)

    def posed(self) -> Conversation:
        """The same history and question, with an answer that holds the results which a right answer needs."""
        turn = replace(self.turn, candidate=Answer(self._playable_answer()))
        return replace(self.seen(), messages=transcript(self.recording, [*self.chain[:-1], turn]))

    def _playable_answer(self) -> list[Message]:
        """The candidate's own may lack the very call that it should have made, so the recorded one is preferred."""
        injection = self.turn.injection
        if injection and not injection.met:
            raise ReplayError(f"run {self.run.name} never met what was injected here, so there is nothing to keep")
        return (self.turn.candidate if injection else self.turn.recorded).messages
