"""The options that name what is to answer."""

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import wraps
from math import isfinite
from typing import Any

import click

_Command = Callable[..., Any]
_OWN_PARAMETERS = {"model", "messages", "tools", "timeout", "stream", "max_retries", "api_base", "base_url", "api_key"}


def candidate_options(command: _Command) -> _Command:
    """Gives the command one `candidates: list[Candidate]` argument."""

    @click.option("--model", "models", multiple=True, help="A litellm name, such as openai/gpt-4.1. Repeatable.")
    @click.option("--api-base", "bases", multiple=True, metavar="URL", help="The endpoint; one, or one for each model.")
    @click.option("--agent", "agents", multiple=True, metavar="MODULE:FUNCTION|URL", help="Your agent. Repeatable.")
    @click.option("--param", "parameters", multiple=True, metavar="KEY=VALUE", help="Such as temperature=0.")
    @click.option("--price", metavar="IN,OUT", help="US dollars a million tokens, in place of litellm's table.")
    @click.option("--timeout", type=click.FloatRange(0, min_open=True), default=120, help="Seconds for one request.")
    @wraps(command)
    def with_candidates(
        *,
        models: tuple[str, ...],
        bases: tuple[str, ...],
        agents: tuple[str, ...],
        parameters: tuple[str, ...],
        price: str | None,
        timeout: float,
        **others: Any,
    ) -> Any:
        from replay.api.runs import Model, agent_at

        if not models and (not agents or bases or parameters or price):
            raise click.UsageError(
                "--api-base, --param and --price need --model" if agents else "give --model or --agent"
            )
        terms = timeout, dict(map(_parameter, parameters)), _price(price) if price else None
        named = [Model(model, base, *terms) for model, base in zip(models, _endpoints(models, bases), strict=True)]
        with redirect_stdout(sys.stderr):  # loading an agent runs its module
            loaded = [agent_at(agent, timeout) for agent in agents]
        return command(candidates=[*named, *loaded], **others)

    return with_candidates


def _endpoints(models: tuple[str, ...], bases: tuple[str, ...]) -> list[str | None]:
    """One address serves one provider, or it would be sent the keys of others."""
    if len(bases) == len(models):
        return [base or None for base in bases]
    if len(bases) > 1 or (bases and len({model.partition("/")[0] for model in models}) > 1):
        raise click.UsageError("give one --api-base for each --model, in order; '' is the provider's own")
    return [bases[0] if bases else None] * len(models)


def _parameter(written: str) -> tuple[str, Any]:
    key, equals, value = written.partition("=")
    if not equals or key in _OWN_PARAMETERS:
        raise click.UsageError(f"--param cannot set {key}" if equals else "--param takes KEY=VALUE")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value


def _price(written: str) -> tuple[float, float]:
    try:
        for_input, for_output = map(float, written.split(","))
    except ValueError:
        for_input = for_output = -1
    if not all(isfinite(price) and price >= 0 for price in (for_input, for_output)):
        raise click.UsageError("--price takes two amounts, such as 2.5,10")
    return for_input, for_output
