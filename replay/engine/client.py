"""The one way to ask a candidate: through the cache, within the budget, with retries."""

import asyncio
import time
from contextlib import nullcontext
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt, wait_exponential, wait_random

from replay.engine.cache import Cache, CachePolicy, NotCachedError, reads_cache, request_key
from replay.engine.candidate import Candidate, Reply, Request, SetupError, TurnError
from replay.engine.failures import RequestError
from replay.engine.usage import Budget, Usage

_LONGEST_WAIT = 300  # seconds of Retry-After
_LANDING_SECONDS = 10  # how long a run that is stopping waits for the replies on their way
_OUTAGE = 16  # after this many requests in a row have failed for good, retries stop until one succeeds
_BACKOFF = wait_exponential(multiplier=0.25, max=30) + wait_random(0, 0.1)


@dataclass
class Client:
    """Use it as `async with`, so that replies on their way are still saved when the caller is interrupted.

    async with Client(Model("openai/gpt-4.1"), StoredReplies(store), budget=Budget(2)) as client:
        reply = await client.ask(Request([{"role": "user", "content": "Hello"}]))
    """

    candidate: Candidate
    cache: Cache | None = None
    policy: CachePolicy = "auto"
    budget: Budget | None = None
    retries: int = 4
    usage: Usage = field(default_factory=Usage, init=False)

    def __post_init__(self) -> None:
        self._identity = self.candidate.identity
        self._reuses = reads_cache(self.policy, self.candidate)
        self._asking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._flights: set[asyncio.Task[Reply]] = set()
        self._not_before = 0.0
        self._failures_in_a_row = 0

    async def __aenter__(self) -> "Client":
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._flights:
            await asyncio.wait(self._flights, timeout=_LANDING_SECONDS)

    async def ask(self, request: Request, usage: Usage | None = None) -> Reply:
        """Raises `TurnError` if this request fails for good, and `SetupError` if every request would."""
        key = request_key(self._identity, request)
        # Equal requests wait for each other, so that the cache holds the very reply that both went on from.
        async with self._asking.setdefault(key, asyncio.Lock()) if self._reuses else nullcontext():
            cached = self.cache.get(key, request) if self.cache is not None and self._reuses else None
            if cached is None and self.policy == "offline":
                raise NotCachedError("the cache holds no reply to this request, and the run is offline")
            reply = cached or await self._ask_live(key, request)
        for tally in [self.usage] if usage is None else [self.usage, usage]:
            tally.count(reply, cached=cached is not None)
        return reply

    async def _ask_live(self, key: str, request: Request) -> Reply:
        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda error: isinstance(error, RequestError) and error.transient),
            stop=stop_after_attempt(1 + (self.retries if self._failures_in_a_row < _OUTAGE else 0)),
            wait=_BACKOFF,
            reraise=True,
        )
        try:
            reply: Reply = await retrying(self._attempt, key, request)
        except RequestError as error:
            self._failures_in_a_row += error.transient
            if error.general and not self.usage.requests:
                raise SetupError(f"cannot use {self.candidate.name}: {error}") from error
            raise
        self._failures_in_a_row = 0
        return reply

    async def _attempt(self, key: str, request: Request) -> Reply:
        async with self.budget.admit() if self.budget else nullcontext():
            while (wait := self._not_before - time.monotonic()) > 0:
                if wait > _LONGEST_WAIT:
                    raise TurnError(f"stopped: the server asked for a pause of over {_LONGEST_WAIT} seconds")
                await asyncio.sleep(wait)
            flight = asyncio.create_task(self._fly(key, request))
            self._flights.add(flight)
            flight.add_done_callback(self._land)
            await asyncio.wait([flight])  # unlike a plain await, this leaves the flight alone when cancelled
            return flight.result()

    async def _fly(self, key: str, request: Request) -> Reply:
        try:
            reply = await self.candidate.reply(request)
        except RequestError as error:
            self._not_before = max(self._not_before, time.monotonic() + error.wait)  # every request obeys it
            raise
        if self.cache is not None:
            self.cache.put(key, request, reply)
        if self.budget:
            self.budget.charge(reply.cost)
        return reply

    def _land(self, flight: asyncio.Task[Reply]) -> None:
        self._flights.remove(flight)
        if not flight.cancelled():
            flight.exception()  # or asyncio prints the failures that nobody waited for
