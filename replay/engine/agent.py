"""The user's own Python function as the candidate."""

import asyncio
import inspect
import json
import pkgutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import Any

import msgspec

from replay.conversation import Call, short_hash
from replay.engine.candidate import ChatMessage, Reply, Request, SetupError, Step, TurnError, storable
from replay.engine.credentials import without_secrets
from replay.text import one_line

_THREADS = ThreadPoolExecutor(1024)  # started on demand; asyncio's own few would cap the concurrency


class Agent:
    """Wraps `function(messages, tools)`, plain or async, which returns text or an assistant message.

    A function that also takes `call_tool` may run its own loop: `call_tool(name, arguments)` gives the recorded result.
    """

    cacheable = False

    def __init__(self, function: Callable[..., Any] | str) -> None:
        self._function = _resolve(function) if isinstance(function, str) else function
        self.name = function if isinstance(function, str) else f"{function.__module__}:{function.__qualname__}"
        self.identity = {"agent": self.name}
        signature = inspect.signature(self._function)
        self._loops = "call_tool" in signature.parameters
        try:
            signature.bind([], [], **({"call_tool": None} if self._loops else {}))
        except TypeError as error:
            raise SetupError(f"{self.name} must take (messages, tools): {error}") from error

    async def reply(self, request: Request) -> Reply:
        steps: list[Step] = []
        one_at_a_time = Lock()

        def call_tool(name: str, arguments: Any = None) -> str:
            if request.call_tool is None:
                raise TurnError("this request has no tools to call")
            written = arguments if isinstance(arguments, str) else json.dumps(arguments or {}, ensure_ascii=False)
            with one_at_a_time:
                result = request.call_tool(call := Call(str(name), storable(written)))
                steps.append(Step(call, short_hash(result)))
            return result

        messages, tools = msgspec.json.decode(msgspec.json.encode([request.messages, request.tools]))  # its own copy
        extra = {"call_tool": call_tool} if self._loops else {}
        started = time.perf_counter()
        try:
            answer = await asyncio.wrap_future(_THREADS.submit(self._function, messages, tools, **extra))
            if inspect.isawaitable(answer):
                answer = await answer
        except TurnError:
            raise
        except (Exception, SystemExit) as error:
            raise TurnError(without_secrets(f"the agent raised {type(error).__name__}: {error}")) from error
        return Reply(as_message(answer), steps, seconds=time.perf_counter() - started)


def as_message(answer: Any) -> ChatMessage:
    """From text, an assistant message or a whole chat completion."""
    if hasattr(answer, "model_dump"):
        answer = answer.model_dump(exclude_none=True)
    match answer:
        case str():
            message = {"content": answer}
        case {"choices": [{"message": dict(message)}, *_]} | {"message": dict(message)}:
            pass
        case {"content": _} | {"tool_calls": _} | {"role": _}:
            message = answer
        case _:
            raise TurnError(f"the agent returned {one_line(repr(answer), 60)}; expected text or a message")
    try:
        plain: ChatMessage = msgspec.json.decode(msgspec.json.encode({**message, "role": "assistant"}))
    except (TypeError, ValueError) as error:
        raise TurnError(f"the agent's message is not JSON: {error}") from error
    return plain


def _resolve(name: str) -> Callable[..., Any]:
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        function: Callable[..., Any] = pkgutil.resolve_name(name)
    except Exception as error:  # importing runs the user's code
        raise SetupError(f"cannot load agent {name}: {error}") from error
    if not callable(function):
        raise SetupError(f"cannot load agent {name}: expected MODULE:FUNCTION")
    return function
