"""One piece of test data, and what lint has noted about it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from replay.goldens.golden import Golden
from replay.ledger import Ledger
from replay.rules import Observation


@dataclass(eq=False)
class Scenario:
    ledger: Ledger
    golden: Golden | None = None
    labelled: bool = False  # a labels file says what is wrong with its answers, so they are no reference
    is_catalogue: bool = False  # each message is a row
    noted: dict[str, list[Observation]] = field(default_factory=lambda: defaultdict(list))  # by rule

    def note(self, rule: str, observations: Iterable[Observation]) -> None:
        if listed := list(observations):
            self.noted[rule] += listed

    def place(self, message: int | None = None) -> str:
        conversation = self.ledger.conversation
        if self.is_catalogue:
            return f"{conversation.source}, record {message}"
        within = conversation.id if message is None else f"{conversation.id}, message {message}"
        return f"{conversation.source} ({within})" if conversation.source else within
