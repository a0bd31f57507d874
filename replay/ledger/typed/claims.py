"""Read the typed claims of a message, wherever the application put them."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from msgspec import Struct

from replay.conversation import Message
from replay.importers.values import as_data
from replay.language.typed import claims_within, enclosure_in, shown_text, text_key
from replay.ledger.rows import State
from replay.schemas import violations


class Claim(Struct, frozen=True):
    type: Literal["source_fact", "derived_fact", "assumption", "recommendation"]
    sku: str
    wording: str
    field_path: str | None = None
    state: State = "known"
    value: Any = None


class Declared(Struct, frozen=True):
    text: str  # what the customer sees; empty where the claims come in a message of their own
    claims: list[Any]  # as written
    broken: bool = False  # there are claims, and their JSON cannot be read


def claims_schema(*, strict: bool = False) -> dict[str, Any]:
    """The JSON Schema of a reply with its claims. `strict` requires every key, as constrained decoders demand."""
    schema: dict[str, Any] = json.loads((files("replay") / "typed-claims.schema.json").read_text("utf-8"))
    for part in (schema, schema["properties"]["claims"]["items"]) if strict else ():
        part["required"] = list(part["properties"])
    return schema


def declared_in(message: Message) -> Declared | None:
    """From the message's `claims` key, from its text, or from the arguments of a call."""
    enclosure = enclosure_in(message.text)
    holders: list[Any] = [as_data(message.claims), enclosure.data if enclosure else None]
    holders += [call.parsed_arguments() for call in message.calls if '"claims"' in call.arguments]
    found = [(holder, claims) for holder in holders if (claims := claims_within(holder)) is not None]
    if not found:
        written = [message.text, message.claims, *(call.arguments for call in message.calls)]
        broken = any('"sku"' in text and ('"field_path"' in text or '"wording"' in text) for text in written)
        return Declared(message.text, [], broken=True) if broken else None
    text = next((holder[key] for holder, _ in found if (key := text_key(holder))), shown_text(message.text))
    return Declared(text, [claim for _, claims in found for claim in claims])


def read_claim(written: Any) -> Claim | str:
    """The claim, or how it departs from the schema."""
    if defects := violations(written, _claim_schema(), trusted=True):
        return defects[0].text
    claim = Claim(**written)
    if not claim.wording.strip():
        return "the wording is empty"
    if claim.type.endswith("fact") and not claim.field_path:
        return f"a {claim.type} needs a field_path"
    return claim


@cache
def _claim_schema() -> Any:
    return claims_schema()["properties"]["claims"]["items"]
