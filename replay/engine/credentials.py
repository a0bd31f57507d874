"""Keys: where they come from, where they may go, and keeping them out of what is stored or shown."""

import os
import re

from dotenv import dotenv_values

from replay.engine.candidate import SetupError

_ADDRESS = re.compile(r"_(?:API_BASE|BASE_URL|API_URL|ENDPOINT|ENDPOINT_URL)$")
_SECRET = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
_ROUTING = re.compile(r"_PROXY$|^SSL_|_CA_BUNDLE$|^LITELLM_(?!PROXY_API)", re.IGNORECASE)
_URL_SECRETS = re.compile(r"(?<=://)[^/\s@]+@|(?<=[\w/])\?[\w-]+=[^\s'\"]*")


def load_env_file(provider: str, *, address_given: bool) -> None:
    """Add `.env` to the environment. It may have come with a checkout, so it cannot redirect a key of the shell's."""
    try:
        written = dotenv_values(".env", encoding="utf-8-sig", interpolate=False)
    except UnicodeDecodeError as error:
        raise SetupError(".env: not UTF-8 text; save it as UTF-8") from error
    new = {name: value for name, value in written.items() if value and name not in os.environ}
    keys = [name for name in _variables(provider, _SECRET) if os.environ[name] != written.get(name)]
    addresses = [name for name in new if _ADDRESS.search(name) and name.startswith(_prefix(provider))]
    if keys and addresses and not address_given:
        raise SetupError(
            f".env sets {addresses[0]}, which would receive the {keys[0]} of your shell;"
            " set both in one place, or name the address with --api-base"
        )
    for name, value in new.items():
        if not _ROUTING.search(name) and (not _ADDRESS.search(name) or (name in addresses and not keys)):
            os.environ[name] = value


def addresses(provider: str) -> list[str]:
    """The endpoints that the environment sets for a provider."""
    return [os.environ[name] for name in _variables(provider, _ADDRESS)]


def without_secrets(text: str) -> str:
    """Servers echo keys in their errors, and addresses may hold them."""
    for name, value in os.environ.items():
        if _SECRET.search(name) and len(value) >= 8:
            text = text.replace(value, f"${name}")
    return _URL_SECRETS.sub("", text)


def _prefix(provider: str) -> str:
    """Of the provider's variables; empty, and so of all variables, where it is not known."""
    return {"bedrock": "AWS"}.get(provider) or provider.partition("_")[0].upper()


def _variables(provider: str, kind: re.Pattern[str]) -> list[str]:
    prefix = _prefix(provider)
    return sorted(name for name in os.environ if name.startswith(prefix) and kind.search(name) and os.environ[name])
