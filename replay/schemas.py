"""Validate against a JSON Schema. The schema may come from a log, so it can fetch nothing and stall nothing.

jsonschema takes longer to import than a small log takes to check, so plainly valid values are accepted without it.
"""

import operator
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from typing import Any

from msgspec import Struct

_MAX_REFERENCES = 10_000  # followed for one value
_PATTERN_SECONDS = 0.1
_MAX_VIOLATIONS = 20

_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}
_ANNOTATIONS = frozenset(
    {"description", "title", "default", "examples", "format", "nullable", "$schema", "$defs", "definitions"}
)
_BOUNDS: dict[str, Callable[[Any, Any], bool]] = {
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
    "minLength": lambda value, limit: len(value) >= limit,
    "maxLength": lambda value, limit: len(value) <= limit,
    "minItems": lambda value, limit: len(value) >= limit,
    "maxItems": lambda value, limit: len(value) <= limit,
}


class Violation(Struct, frozen=True):
    keyword: str  # such as "required"
    text: str


class UnusableSchemaError(Exception):
    """The schema is malformed, refers to another document, or takes too long."""


def violations(value: Any, schema: Any, *, trusted: bool = False) -> list[Violation]:
    """Only a `trusted` schema may use `patternProperties`, which jsonschema matches with no time limit."""
    try:
        if _plainly_valid(value, schema, schema, count()):
            return []
    except (TypeError, AttributeError, KeyError, RecursionError):
        pass  # not plain
    if not trusted and "'patternProperties'" in repr(schema):
        raise UnusableSchemaError("patternProperties")
    try:
        errors = list(islice(_validator(schema).iter_errors(value), _MAX_VIOLATIONS))
    except Exception as error:  # on a malformed schema, jsonschema raises whatever Python does
        raise UnusableSchemaError(str(error)) from error
    places = (".".join(map(str, error.absolute_path)) for error in errors)
    return [
        Violation(str(error.validator), f"{place}: {error.message}" if place else error.message)
        for place, error in zip(places, errors, strict=True)
    ]


def schema_defect(schema: Any) -> str | None:
    """Why this is no JSON Schema, if it is none."""
    from jsonschema import Draft202012Validator, SchemaError, validators

    if not isinstance(schema, dict):
        return "expected an object"
    try:
        validators.validator_for(schema, Draft202012Validator).check_schema(schema)
    except SchemaError as error:
        return f"{error.json_path}: {error.message}"
    return None


def _plainly_valid(value: Any, schema: Any, root: Any, references: Iterator[int]) -> bool:
    """True only where the value is valid. False says nothing."""
    for keyword, wanted in schema.items():
        if keyword in _ANNOTATIONS:
            continue
        if keyword == "type":
            holds = _has_type(value, wanted)
        elif keyword == "properties":
            holds = all(_plainly_valid(value[k], wanted[k], root, references) for k in value.keys() & wanted.keys())
        elif keyword == "required":
            holds = value.keys() >= set(wanted)
        elif keyword == "additionalProperties":
            holds = wanted is True or value.keys() <= schema.get("properties", {}).keys()
        elif keyword == "items":
            holds = all(_plainly_valid(item, wanted, root, references) for item in value)
        elif keyword in ("enum", "const"):
            holds = type(value) is str and value in (list(wanted) if keyword == "enum" else [wanted])
        elif keyword == "anyOf":
            fitting = (option for option in wanted if "type" not in option or _has_type(value, option["type"]))
            holds = any(_plainly_valid(value, option, root, references) for option in fitting)
        elif keyword == "$ref" and wanted.startswith("#/$defs/") and next(references) < _MAX_REFERENCES:
            holds = _plainly_valid(value, root["$defs"][wanted.removeprefix("#/$defs/")], root, references)
        else:
            holds = keyword in _BOUNDS and type(wanted) is not bool and _BOUNDS[keyword](value, wanted)
        if not holds:
            return False
    return True


def _has_type(value: Any, wanted: str | list[str]) -> bool:
    names = [wanted.lower()] if isinstance(wanted, str) else wanted
    actual = _TYPES.get(type(value), "null")
    return actual in names or (actual == "integer" and "number" in names)


def _validator(schema: Any) -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators
    from referencing import Registry

    draft: Any = validators.validator_for(schema, Draft202012Validator)
    references = count()

    def follow(keyword: str, *arguments: Any) -> Any:
        if next(references) > _MAX_REFERENCES:
            raise UnusableSchemaError(f"more than {_MAX_REFERENCES:,} references")
        return draft.VALIDATORS[keyword](*arguments)

    def pattern(validator: Any, wanted: str, value: Any, within: Any) -> Iterator[ValidationError]:
        import regex

        if isinstance(value, str) and not regex.search(wanted, value, timeout=_PATTERN_SECONDS):
            yield ValidationError(f"{value!r} does not match {wanted!r}")

    counted = {keyword: partial(follow, keyword) for keyword in draft.VALIDATORS if keyword.startswith("$")}
    bounded: Any = validators.extend(draft, {**counted, "pattern": pattern})  # type: ignore[no-untyped-call]
    return bounded(_standard(schema), registry=Registry())  # an empty registry retrieves nothing


def _standard(schema: Any) -> Any:
    """Gemini's `OBJECT` and OpenAPI's `nullable` in standard words. `$schema` goes, as it would undo the bounds."""
    if isinstance(schema, list):
        return [_standard(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    standard = {key: value if key in ("enum", "const") else _standard(value) for key, value in schema.items()}
    standard.pop("$schema", None)
    if isinstance(kind := standard.get("type"), str):
        standard["type"] = kind.lower()
    return {"if": {"type": "null"}, "else": standard} if standard.get("nullable") is True else standard
