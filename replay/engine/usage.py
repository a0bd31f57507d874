"""What replies cost, and the limit on it."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from msgspec import Struct

from replay.engine.candidate import Reply, TurnError


class Usage(Struct, omit_defaults=True):
    """Tokens, cost and seconds are those of every reply, as it was when it was live."""

    requests: int = 0  # answered live
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    known_cost: float = 0  # US dollars
    known_spent: float = 0  # the part of it for live replies
    unpriced: int = 0  # replies whose cost is not known
    seconds: float = 0

    @property
    def cost(self) -> float | None:
        return None if self.unpriced else self.known_cost

    @property
    def spent(self) -> float | None:
        return None if self.unpriced and self.requests else self.known_spent

    def count(self, reply: Reply, *, cached: bool) -> None:
        self.requests += not cached
        self.cached += cached
        self.input_tokens += reply.input_tokens
        self.output_tokens += reply.output_tokens
        self.known_cost += reply.cost or 0
        self.known_spent += 0 if cached else reply.cost or 0
        self.unpriced += reply.cost is None
        self.seconds += reply.seconds

    @classmethod
    def total(cls, parts: Iterable["Usage"]) -> "Usage":
        listed = list(parts)
        return cls(*(sum(getattr(part, name) for part in listed) for name in cls.__struct_fields__))


class Budget:
    """US dollars for live requests. Each request in flight is reckoned at the price of the dearest so far."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.spent = 0.0
        self._dearest: float | None = None
        self._unpriced = False
        self._flying = 0
        self._landed: list[asyncio.Event] = []

    @asynccontextmanager
    async def admit(self) -> AsyncIterator[None]:
        while self._flying and not self._affordable():
            self._landed.append(landed := asyncio.Event())
            await landed.wait()
        if self._unpriced:
            raise TurnError("stopped: a reply's cost is unknown, so the budget cannot be kept; see --price")
        if not self._affordable():
            raise TurnError(f"stopped at the budget of ${self.limit:g}")
        self._flying += 1
        try:
            yield
        finally:
            self._flying -= 1
            while self._landed:
                self._landed.pop(0).set()

    def charge(self, cost: float | None) -> None:
        self._unpriced |= cost is None
        self.spent += cost or 0
        self._dearest = max(self._dearest or 0, cost or 0)

    def _affordable(self) -> bool:
        if self._dearest is None:  # the first request goes alone, to learn a price
            return not self._flying and self.limit > 0
        return self.spent + (self._flying + 1) * self._dearest <= self.limit + 1e-12
