"""One answer of a run, in the conversation that led to it."""

from msgspec import Struct
from msgspec.structs import replace

from replay.conversation import Conversation
from replay.engine.judging import transcript
from replay.engine.results import Injection, ReplayedTurn, Run


class Attempt(Struct, frozen=True):
    run: Run
    recording: Conversation
    chain: list[ReplayedTurn]  # the answer's turn, after those of the candidate's own that were its history

    @property
    def turn(self) -> ReplayedTurn:
        return self.chain[-1]

    @property
    def injection(self) -> Injection | None:
        """Unless the candidate was never given it, as when it did not call the tool that was to fail."""
        injection = self.turn.injection
        if injection is None or not injection.text:
            return None
        given = self.turn.question, *(message.text for message in self.turn.candidate.messages)
        return injection if injection.text in given else None

    def seen(self) -> Conversation:
        """As the rules judged it."""
        tools = self.recording.tools if self.run.tools is None else self.run.tools
        return replace(self.recording, messages=transcript(self.recording, self.chain), tools=tools, journal=None)

    def posed(self) -> Conversation:
        """The same history and question, with an answer that holds the results which a right answer needs.

        The candidate's own may lack the very call that it should have made, so the recorded one is preferred.
        """
        turn = self.turn if self.injection else replace(self.turn, candidate=self.turn.recorded)
        return replace(self.seen(), messages=transcript(self.recording, [*self.chain[:-1], turn]))
