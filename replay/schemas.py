"""Validate against a JSON Schema. The schema may come from a log, so it can fetch nothing and stall nothing.

jsonschema takes longer to import than a small log takes to check, so plain schemas are applied without it.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count, islice
from typing import Any

from msgspec import Struct

_MAX_REFERENCES = 10_000  # followed for one value
_PATTERN_SECONDS = 0.1
_MAX_VIOLATIONS = 20

_Path = tuple[str | int, ...]
_TYPES: dict[str, tuple[type, ...]] = {"string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)}
_TYPES |= {"array": (list,), "object": (dict,), "null": (type(None),)}
_ANY = list(_TYPES)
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
    with suppress(LookupError, TypeError, AttributeError, RecursionError):
        return _Plain(schema).check(value, schema)[:_MAX_VIOLATIONS]
    if not trusted and "'patternProperties'" in repr(schema):
        raise UnusableSchemaError("patternProperties")
    try:
        errors = list(islice(_validator(schema).iter_errors(value), _MAX_VIOLATIONS))
    except Exception as error:  # on a malformed schema, jsonschema raises whatever Python does
        raise UnusableSchemaError(str(error)) from error
    return [_violation(str(error.validator), error.absolute_path, error.message) for error in errors]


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


class _Plain:
    """The keywords that nearly all tool schemas keep to. Where it would need more, it raises LookupError."""

    def __init__(self, root: Any) -> None:
        self._root = root
        self._references = count()

    def check(self, value: Any, schema: Any, path: _Path = ()) -> list[Violation]:
        found: list[Violation] = []
        for keyword, wanted in schema.items():
            if keyword in _ANNOTATIONS:
                continue
            if keyword == "type":
                if not _has_type(value, wanted) and not (value is None and schema.get("nullable")):
                    found.append(_violation(keyword, path, f"{value!r} is not of type {wanted!r}"))
            elif keyword == "properties":
                for key in value if type(value) is dict else ():
                    found += self.check(value[key], wanted[key], (*path, key)) if key in wanted else ()
            elif keyword == "required" and type(wanted) is list:
                absent = [key for key in wanted if key not in value] if type(value) is dict else []
                found += [_violation(keyword, path, f"{key!r} is a required property") for key in absent]
            elif keyword == "items":
                for number, item in enumerate(value if type(value) is list else ()):
                    found += self.check(item, wanted, (*path, number))
            elif keyword == "enum" and type(value) is str and type(wanted) is list:
                found += [] if value in wanted else [_violation(keyword, path, f"{value!r} is not one of {wanted!r}")]
            elif keyword == "$ref" and next(self._references) < _MAX_REFERENCES:
                found += self.check(value, self._root["$defs"][wanted.removeprefix("#/$defs/")], path)
            elif not self._holds(value, keyword, schema):
                raise LookupError(keyword)
        return found

    def _holds(self, value: Any, keyword: str, schema: Any) -> bool:
        """False says nothing."""
        wanted = schema[keyword]
        if keyword == "additionalProperties":
            return wanted is True or bool(value.keys() <= schema.get("properties", {}).keys())
        if keyword == "anyOf":
            return any(not self.check(value, option) for option in wanted if _has_type(value, option.get("type", _ANY)))
        return type(wanted) is not bool and _BOUNDS[keyword](value, wanted)


def _violation(keyword: str, path: Iterable[str | int], message: str) -> Violation:
    place = ".".join(map(str, path))
    return Violation(keyword, f"{place}: {message}" if place else message)


def _has_type(value: Any, wanted: str | list[str]) -> bool:
    if type(wanted) is str:
        name = wanted.lower()
        return type(value) in _TYPES[name] or (name == "integer" and type(value) is float and value.is_integer())
    return any(_has_type(value, name) for name in wanted)


def _validator(schema: Any) -> Any:
    from fractions import Fraction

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

    def multiple(validator: Any, step: float, value: Any, within: Any) -> Iterator[ValidationError]:
        if type(value) in (int, float) and Fraction(str(value)) % Fraction(str(step)):  # floats fail 19.99 by 0.01
            yield ValidationError(f"{value!r} is not a multiple of {step}")

    counted = {keyword: partial(follow, keyword) for keyword in draft.VALIDATORS if keyword.startswith("$")}
    own = {**counted, "pattern": pattern, "multipleOf": multiple}
    bounded: Any = validators.extend(draft, own)  # type: ignore[no-untyped-call]
    return bounded(_standard(schema), registry=Registry())  # an empty registry retrieves nothing


def _standard(schema: Any) -> Any:
    """Gemini's `OBJECT` and OpenAPI 3.0's flags in standard words. `$schema` goes, as it would undo the bounds."""
    if isinstance(schema, list):
        return [_standard(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    standard = {key: value if key in ("enum", "const") else _standard(value) for key, value in schema.items()}
    standard.pop("$schema", None)
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if type(standard.get(flag)) is bool and standard.pop(flag) and bound in standard:
            standard[flag] = standard.pop(bound)
    if isinstance(kind := standard.get("type"), str):
        standard["type"] = kind.lower()
    return {"if": {"type": "null"}, "else": standard} if standard.get("nullable") is True else standard
