"""An agent behind an HTTP endpoint as the candidate."""

import os
import time
from functools import cached_property
from typing import Any

from replay.engine.agent import as_message
from replay.engine.candidate import Reply, Request, SetupError
from replay.engine.credentials import without_secrets
from replay.engine.failures import RequestError
from replay.text import one_line

TOKEN_VARIABLE = "REPLAY_AGENT_TOKEN"


class HttpAgent:
    """Posts `{"messages", "tools"}`, and reads an assistant message or a chat completion. It follows no redirect."""

    cacheable = False

    def __init__(self, url: str, timeout: float = 120) -> None:
        self.name = without_secrets(url)
        self.identity = {"agent": url}
        self._url, self._timeout = url, timeout

    async def reply(self, request: Request) -> Reply:
        import httpx

        token = os.environ.get(TOKEN_VARIABLE)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        started = time.perf_counter()
        try:
            async with httpx.AsyncClient(verify=self._certificates, timeout=self._timeout) as client:
                body = {"messages": request.messages, "tools": request.tools}
                response = await client.post(self._url, json=body, headers=headers)
        except httpx.InvalidURL as error:
            raise SetupError(f"cannot use {self.name}: {error}") from error
        except httpx.RequestError as error:
            cause = without_secrets(f"{type(error).__name__}: {error}")
            raise RequestError(cause, transient=True, general=isinstance(error, httpx.ConnectError)) from error
        if not response.is_success:
            cause = f"HTTP {response.status_code}: {one_line(without_secrets(response.text), 200)}"
            raise RequestError.from_status(cause, response.status_code, response.headers)
        try:
            answer = response.json()
        except ValueError as error:
            raise RequestError(f"the agent's response is not JSON: {error}") from error
        return Reply(as_message(answer), seconds=time.perf_counter() - started)

    @cached_property
    def _certificates(self) -> Any:
        import httpx

        return httpx.create_ssl_context()
