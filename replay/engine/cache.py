"""What keeps replies, and under which key."""

import hashlib
from typing import Any, Literal, Protocol

import msgspec

from replay.engine.candidate import Candidate, Reply, Request, TurnError

# auto: a model's replies are reused and an agent's are not. reuse: an agent's too. offline: nothing but the cache.
# fresh: nothing from the cache. Every live reply is saved.
CachePolicy = Literal["auto", "reuse", "offline", "fresh"]


class Cache(Protocol):
    def get(self, key: str, request: Request) -> Reply | None: ...

    def put(self, key: str, request: Request, reply: Reply) -> None: ...


class NotCachedError(TurnError):
    """An offline run needs a reply that the cache does not hold."""


def reads_cache(policy: CachePolicy, candidate: Candidate) -> bool:
    return policy in ("reuse", "offline") or (policy == "auto" and candidate.cacheable)


def request_key(identity: dict[str, Any], request: Request) -> str:
    whole = [sorted(identity.items()), request.repeat, request.tools, request.messages]
    return hashlib.sha256(msgspec.json.encode(whole)).hexdigest()
