"""Find a message for each execution that the transcript has no call for."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import accumulate

from replay.conversation import Execution, Message
from replay.importers.times import seconds
from replay.lazy import lazy
from replay.ledger.actions import Toolbox
from replay.ledger.fit import GOOD_FIT
from replay.ledger.said import Speech


class Placer:
    """Takes a journal's entries in their order."""

    def __init__(self, messages: Sequence[Message], toolbox: Toolbox) -> None:
        self._messages, self._toolbox = messages, toolbox
        self.reached = next((index for index, message in enumerate(messages) if message.role == "user"), 0)

    def place(self, execution: Execution) -> int:
        """The reply that it ran for: by time, else the next to claim its action, else the one after the last entry."""
        if execution.result.time and self._clock[-1]:
            self.reached = self._reply_after(max(0, bisect_right(self._clock, seconds(execution.result.time)) - 1))
            return self.reached
        claims = self._claims[execution.call.name]
        while claims and claims[0] < self.reached:
            claims.popleft()
        if claims:
            self.reached = claims[0] if execution.result.mark in ("error", "pending") else claims.popleft()
        elif self._messages[self.reached].role != "assistant":
            self.reached = self._reply_after(self.reached)
        return self.reached

    def _reply_after(self, index: int) -> int:
        """The next reply of the same turn, if there is one."""
        position = bisect_right(self._speakers, index)
        following = self._speakers[position : position + 1]
        return following[0] if following and self._messages[following[0]].role == "assistant" else index

    @lazy
    def _speakers(self) -> list[int]:
        return [index for index, message in enumerate(self._messages) if message.role in ("user", "assistant")]

    @lazy
    def _clock(self) -> list[float]:
        return list(accumulate((seconds(message.time) for message in self._messages), max))

    @lazy
    def _claims(self) -> defaultdict[str, deque[int]]:
        """For each tool, the replies that say that it did its work."""
        speech = Speech(self._messages)
        claims: defaultdict[str, deque[int]] = defaultdict(deque)
        for reply in speech.replies:
            fits = map(self._toolbox.best_fit, speech.claims(reply))
            for tool in {action.tool for score, action in fits if action and score >= GOOD_FIT}:
                claims[tool].append(reply)
        return claims
