"""A model behind litellm. This is the only module that imports it."""

import os
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from dotenv import load_dotenv

from replay.engine.candidate import ChatMessage, Request, SetupError, TurnError
from replay.text import one_line

# litellm reports these with classes that look retryable.
_HOPELESS = re.compile(r"missing credentials|api.key|connection error|cannot connect|provider not provided", re.I)


@dataclass
class Model:
    name: str
    api_base: str | None = None
    timeout: float = 120

    async def reply(self, request: Request) -> ChatMessage:
        litellm = _litellm()
        try:
            response = await litellm.acompletion(
                model=self.name,
                api_base=self.api_base,
                api_key=self._placeholder_key(),
                messages=request.messages,
                tools=request.tools or None,
                timeout=self.timeout,
                max_retries=0,
            )
        except Exception as error:  # litellm's errors share no base class of its own
            cause = one_line(re.sub(r"^(?:litellm\.)?(?:\w+Error: )+", "", str(error)), 200)
            if getattr(error, "status_code", None) in (401, 402, 403, 404) or _HOPELESS.search(cause):
                where = f" at {self.api_base}" if self.api_base else ""
                raise SetupError(f"cannot use {self.name}{where}: {cause}") from error
            raise TurnError(cause) from error
        if not response.choices:
            raise TurnError("the model's response held no message")
        message: ChatMessage = response.choices[0].message.model_dump(exclude_none=True)
        return message

    def _placeholder_key(self) -> str | None:
        """A local server needs no key, but the OpenAI client will not start without one."""
        keyless = self.api_base and self.name.startswith("openai/") and not os.environ.get("OPENAI_API_KEY")
        return "none" if keyless else None


@cache
def _litellm() -> Any:
    """Import it late, since that takes seconds, and with its own downloads off."""
    load_dotenv(".env")
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True",
        LITELLM_OFFLINE_MODE="true",
        LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS="True",
        LITELLM_MODE="PRODUCTION",
        MAX_IMAGE_URL_DOWNLOAD_SIZE_MB="0",
    )
    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    return litellm
