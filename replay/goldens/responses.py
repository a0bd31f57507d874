"""The candidate's responses to one golden, committed beside it so that CI needs no key."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from replay.engine.cache import request_key
from replay.engine.candidate import Reply, Request
from replay.goldens import yaml_files
from replay.saving import write_text

_HEADER = "# Written by `replay test --record`. Each response stands under a hash of the whole request.\n"
_KEY_LENGTH = 24


class _File(Struct, forbid_unknown_fields=True):
    recorded_with: dict[str, str]
    responses: dict[str, Reply]


class Responses:
    """An `engine.cache.Cache`. `setup` names or digests all that decides a response besides the request.

    The engine's own key is not used, since it takes in addresses from the environment, which CI does not have.
    """

    def __init__(self, golden: Path, setup: dict[str, str]) -> None:
        self.path = golden.with_name(f"{golden.stem.removesuffix('.golden')}.responses.yaml")
        self._setup = setup
        self._stored = yaml_files.load(self.path, _File)[0] if self.path.exists() else None
        self._used: dict[str, tuple[tuple[Any, ...], Reply]] = {}

    def get(self, key: str, request: Request) -> Reply | None:
        own = self._key(request)
        reply = self._stored.responses.get(own) if self._stored else None
        if reply is not None:
            self.put(key, request, reply)
        return reply

    def put(self, key: str, request: Request, reply: Reply) -> None:
        """Tokens, cost and time are left out, since they would change the file at every recording."""
        order = len(request.messages), request.repeat, self._key(request)
        self._used[self._key(request)] = order, Reply(reply.message, reply.steps, reply.cut_off)

    def why_missing(self) -> str:
        if self._stored is None:
            return "no response is recorded"
        before = self._stored.recorded_with
        changed = [name for name in {**before, **self._setup} if before.get(name) != self._setup.get(name)]
        if changed:
            return f"the responses are stale: the {' and the '.join(changed)} changed"
        return "a response is stale or missing: the golden or the number of repeats changed"

    def save(self, *, prune: bool) -> None:
        """Unless `prune`, responses that this run did not reach are kept for the next."""
        used = {key: reply for key, (_, reply) in sorted(self._used.items(), key=lambda item: item[1][0])}
        earlier = self._stored.responses if self._stored and self._stored.recorded_with == self._setup else {}
        content = _File(self._setup, used if prune else used | earlier)
        if used and content != self._stored:
            write_text(self.path, _HEADER + yaml_files.dump(content))

    def _key(self, request: Request) -> str:
        return request_key(self._setup, request)[:_KEY_LENGTH]
