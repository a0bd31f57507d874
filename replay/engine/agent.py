"""The user's own Python function as the candidate."""

import asyncio
import inspect
import json
import pkgutil
import sys
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

from replay.conversation import Call
from replay.engine.candidate import ChatMessage, Request, SetupError, TurnError


class Agent:
    """Wraps `function(messages, tools)`, plain or async, which returns text or an assistant message.

    A function that also takes `call_tool` may run its own loop: `call_tool(name, arguments)` gives the recorded result.
    """

    def __init__(self, function: Callable[..., Any] | str) -> None:
        self._function = _resolve(function) if isinstance(function, str) else function
        self.name = function if isinstance(function, str) else f"{function.__module__}:{function.__qualname__}"
        signature = inspect.signature(self._function)
        self._loops = "call_tool" in signature.parameters
        try:
            signature.bind([], [], **({"call_tool": None} if self._loops else {}))
        except TypeError as error:
            raise SetupError(f"{self.name} must take (messages, tools): {error}") from error

    async def reply(self, request: Request) -> ChatMessage:
        def call_tool(name: str, arguments: Any = None) -> str:
            written = arguments if isinstance(arguments, str) else json.dumps(arguments or {}, ensure_ascii=False)
            return request.call_tool(Call(name, written))

        extra = {"call_tool": call_tool} if self._loops else {}
        try:
            answer = await asyncio.to_thread(self._function, deepcopy(request.messages), request.tools, **extra)
            if inspect.isawaitable(answer):
                answer = await answer
        except TurnError:
            raise
        except Exception as error:
            raise TurnError(f"the agent raised {type(error).__name__}: {error}") from error
        if isinstance(answer, str):
            answer = {"content": answer}
        elif hasattr(answer, "model_dump"):
            answer = answer.model_dump(exclude_none=True)
        if not isinstance(answer, dict):
            raise TurnError(f"the agent returned {type(answer).__name__}; expected text or a message")
        return {**answer, "role": "assistant"}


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
