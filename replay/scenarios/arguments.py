"""Arguments that fit a tool's schema and read like real ones."""

import re
import string
from functools import reduce
from typing import Any, NamedTuple

from hypothesis import strategies as st

from replay.conversation import Tool
from replay.ledger.fields import spelt_out
from replay.scenarios.tasks import fits

_TEXTS: list[tuple[str, st.SearchStrategy[str]]] = [
    (r"e ?mail|^to$|recipient", st.sampled_from(["ops@fernhill.example", "maya@quill.example", "it@orbis.example"])),
    (r"date time|start|\bend\b|\bat$", st.integers(10, 28).map(lambda day: f"2030-03-{day}T10:00:00Z")),
    (r"date|\bday\b", st.integers(10, 28).map(lambda day: f"2030-03-{day}")),
    (r"time", st.integers(10, 17).map(lambda hour: f"{hour}:30")),
    (r"phone", st.integers(10, 99).map(lambda digits: f"+120255501{digits}")),
    (r"ur[il]", st.integers(1, 9).map(lambda page: f"https://example.com/page-{page}")),
    (r"path|file ?name|^file$", st.integers(1, 9).map(lambda number: f"reports/draft{number}.txt")),
    (r"currency", st.just("USD")),
    (r"city|origin|destination|location", st.sampled_from(["Lisbon", "Oslo", "Cairo"])),
    (r"company|customer$|name", st.sampled_from(["Fernhill", "Quill Labs", "Orbis"])),
]
_ID = re.compile(r"(?:^| )(?:id|ids|number|code|ref|reference|account|order)$")
_DEEPEST = 8
_PRINTABLE = string.digits + string.ascii_letters + string.punctuation + " "


def arguments(tool: Tool, skus: list[str]) -> st.SearchStrategy[dict[str, Any]]:
    """Where plain values do not fit, as with `multipleOf`, they come from hypothesis-jsonschema."""
    schema = {"type": "object"} | (tool.parameters or {})

    def valid(drawn: Any) -> st.SearchStrategy[Any]:
        return st.just(drawn) if fits(drawn, tool) else _from_schema(schema | {"additionalProperties": False})

    return _Plain(schema, skus).values("", schema, _DEEPEST).flatmap(valid)


def _from_schema(schema: dict[str, Any]) -> st.SearchStrategy[Any]:
    from hypothesis_jsonschema import from_schema

    return from_schema(schema, codec="ascii", allow_x00=False)


class _Plain(NamedTuple):
    root: dict[str, Any]
    skus: list[str]

    def values(self, name: str, schema: Any, depth: int) -> st.SearchStrategy[Any]:
        if not isinstance(schema, dict) or not depth:
            return st.none()
        if listed := [schema["const"]] if "const" in schema else schema.get("enum") or schema.get("examples"):
            return st.sampled_from(listed)
        if choices := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
            return self.values(name, choices[0], depth - 1)
        if "$ref" in schema:
            target = reduce(lambda part, key: part.get(key, {}), schema["$ref"].split("/")[1:], self.root)
            return self.values(name, target, depth - 1)
        if "pattern" in schema:
            return st.from_regex(re.compile(schema["pattern"], re.ASCII), fullmatch=True, alphabet=_PRINTABLE)
        kind = schema.get("type", "object" if "properties" in schema else "string")
        match kind[0] if isinstance(kind, list) else kind:
            case "object":
                properties = schema.get("properties", {})
                keys = schema.get("required") or list(properties)[:2]
                drawn = st.tuples(*(self.values(key, properties.get(key, {}), depth - 1) for key in keys))
                return drawn.map(lambda values: dict(zip(keys, values, strict=True)))  # fixed_dictionaries shuffles
            case "array":
                size = schema.get("minItems") or 1
                return st.lists(self.values(name, schema.get("items", {}), depth - 1), min_size=size, max_size=size)
            case "integer" | "number":
                return _numbers(spelt_out(name), schema)
            case "boolean":
                return st.just(True)
        return _text(spelt_out(name), spelt_out(str(schema.get("format", ""))), self.skus)


def _numbers(name: str, schema: dict[str, Any]) -> st.SearchStrategy[Any]:
    low, spread = (1001, 8998) if _ID.search(name) else (2, 38)
    low = max(low, int(schema.get("minimum", 0)), int(schema.get("exclusiveMinimum", 0)) + 1)
    return st.integers(low, low + spread).map(lambda number: min(number, schema.get("maximum", number)))


def _text(name: str, form: str, skus: list[str]) -> st.SearchStrategy[str]:
    if form == "uuid":
        return st.integers(1000, 9999).map(lambda number: f"0000{number}-0000-4000-8000-000000000000")
    if skus and re.search(r"sku|product|item id", name):
        return st.sampled_from(skus)
    if not form and _ID.search(name):
        prefix = re.sub(r"^(?:from|to) ", "", name).split()[0][:3].upper()
        return st.integers(1001, 9999).map(lambda number: f"{prefix}-{number}")
    fitting = (texts for pattern, texts in _TEXTS if re.search(pattern, form or name))
    return next(fitting, st.sampled_from(["as discussed", "office move", "spring project"]))
