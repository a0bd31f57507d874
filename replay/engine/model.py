"""A model behind litellm. This is the only module that imports it, and only if a request is to be sent."""

import gc
import json
import os
import re
import time
from dataclasses import dataclass, field
from functools import cache, cached_property
from threading import Thread
from typing import Any, ClassVar

from replay.engine import credentials
from replay.engine.candidate import Reply, Request, SetupError, storable
from replay.engine.failures import RequestError
from replay.engine.providers import adapt
from replay.text import one_line

# litellm reports these as server errors or rate limits.
_HOPELESS = re.compile(r"missing credentials|insufficient_quota|your current quota|does not support param", re.I)
_UNREACHABLE = re.compile(r"connection error|cannot connect|connect call failed", re.I)
_PRICES = ["input_cost_per_token", "output_cost_per_token"]
_PRICES += ["cache_read_input_token_cost", "cache_creation_input_token_cost"]
_ERROR_CLASSES = re.compile(r"^(?:(?:litellm\.)?\w+Error: )+")


@dataclass
class Model:
    name: str
    api_base: str | None = None
    timeout: float = 120
    parameters: dict[str, Any] = field(default_factory=dict)  # temperature, max_tokens and the like
    price: tuple[float, float] | None = None  # US dollars for a million tokens in and out; default: litellm's table
    cacheable: ClassVar[bool] = True

    @cached_property
    def identity(self) -> dict[str, Any]:
        provider = _provider_in(self.name)
        credentials.load_env_file(provider, address_given=bool(self.api_base))
        endpoint = [self.api_base.rstrip("/")] if self.api_base else credentials.addresses(provider)
        return {"model": self.name, "endpoint": endpoint, "parameters": sorted(self.parameters.items())}

    async def reply(self, request: Request) -> Reply:
        provider, key = self._route
        started = time.perf_counter()
        try:
            response = await _litellm().acompletion(
                model=self.name,
                api_base=self.api_base,
                api_key=key,
                messages=adapt(request.messages, provider),
                tools=request.tools or None,
                timeout=self.timeout,
                max_retries=0,
                **self.parameters,
            )
        except Exception as error:  # litellm's errors share no base class of its own
            raise self._failure(error) from error
        if not response.choices:
            raise RequestError("the model's response held no message", transient=True)
        choice, usage = response.choices[0], getattr(response, "usage", None)
        tokens = (usage.prompt_tokens or 0, usage.completion_tokens or 0) if usage else (0, 0)
        cost = self.cost_of(*tokens) if self.price else response._hidden_params.get("response_cost")
        message = json.dumps(
            choice.message.model_dump(exclude_none=True, warnings=False), ensure_ascii=False, default=str
        )
        return Reply(
            message=json.loads(storable(message)),
            cut_off=choice.finish_reason in ("length", "content_filter"),
            input_tokens=tokens[0],
            output_tokens=tokens[1],
            cost=cost if any(tokens) and (cost or self.price) else None,  # litellm may say 0 where it cannot tell
            seconds=time.perf_counter() - started,
        )

    def cost_of(self, input_tokens: int, output_tokens: int) -> float | None:
        if self.price:
            return (input_tokens * self.price[0] + output_tokens * self.price[1]) / 1e6
        try:
            each_in, each_out = _litellm().cost_per_token(self.name, prompt_tokens=1, completion_tokens=1)
        except Exception:  # not in its table
            return None
        return float(input_tokens * each_in + output_tokens * each_out) or None

    @cached_property
    def _route(self) -> tuple[str, str | None]:
        """The provider, and the key where litellm must not choose: it falls back on OpenAI's for other providers."""
        litellm = _litellm()
        try:
            _, provider, key, _ = litellm.get_llm_provider(self.name, api_base=self.api_base)
        except Exception as error:
            hint = f"write PROVIDER/MODEL, or openai/{self.name} for an OpenAI-compatible server"
            raise SetupError(f"cannot use {self.name}: litellm knows no such provider; {hint}") from error
        own_key = key or os.environ.get(f"{provider.upper()}_API_KEY")
        if provider == "openai":  # a local server needs no key, but the client will not start without one
            if self.identity["endpoint"]:
                _enter_if_unlisted(self.name)
            return provider, own_key or ("none" if self.identity["endpoint"] else None)
        borrows = provider in (*litellm.openai_compatible_providers, "bigmodel") or "openai" in provider
        return provider, (own_key or "none") if borrows else None

    def _failure(self, error: Exception) -> RequestError:
        where = f" (at {self.api_base})" if self.api_base else ""
        cause = one_line(credentials.without_secrets(_ERROR_CLASSES.sub("", str(error))), 200)
        if _HOPELESS.search(cause):
            return RequestError(cause, general=True)
        if _UNREACHABLE.search(cause):
            return RequestError(cause + credentials.without_secrets(where), transient=True, general=True)
        headers = getattr(error, "litellm_response_headers", None) or {}
        return RequestError.from_status(cause, getattr(error, "status_code", None) or 400, headers)


def _enter_if_unlisted(name: str) -> None:
    """Or litellm searches its table for the model several times in each request. A cost of 0 is shown as unknown."""
    litellm = _litellm()
    try:
        litellm.get_model_info(name)
    except Exception:
        litellm.register_model({name: {"litellm_provider": "openai", "mode": "chat", **dict.fromkeys(_PRICES, 0)}})


def _provider_in(name: str) -> str:
    """As far as the name tells, since a run from the cache does not load litellm."""
    if "/" in name:
        return name.partition("/")[0]
    return "openai" if re.match(r"gpt|o\d", name) else "anthropic" if name.startswith("claude") else ""


@cache
def load_meanwhile() -> None:
    """Import litellm in a thread, for a caller that is waiting for other processes and will need it."""
    Thread(target=_litellm, name="litellm", daemon=True).start()


@cache
def _litellm() -> Any:
    """Import it late, since that takes seconds, and with its own downloads off."""
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True",
        LITELLM_OFFLINE_MODE="true",
        LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS="True",
        LITELLM_MODE="PRODUCTION",
        MAX_IMAGE_URL_DOWNLOAD_SIZE_MB="0",
    )
    gc.disable()  # the import makes a million lasting objects, which the collector would walk again and again
    try:
        import litellm
    finally:
        gc.freeze()
        gc.set_threshold(max(20_000, gc.get_threshold()[0]))  # and each call makes thousands of brief ones
        gc.enable()
    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    return litellm
