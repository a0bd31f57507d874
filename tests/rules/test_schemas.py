import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from replay.errors import ReplayError
from replay.schemas import UnusableSchemaError, violations
from tests.support.logs import calls, findings, log, says, user, write_jsonl
from tests.support.model_server import model_server

QUOTE = {
    "type": "object",
    "properties": {
        "sku": {"type": "string", "pattern": "^CH-[0-9]+$"},
        "quantity": {"type": "integer", "minimum": 1},
        "colour": {"enum": ["black", "grey"]},
    },
    "required": ["quantity"],
    "additionalProperties": False,
}
TOOLS = [{"name": "create_quote", "parameters": QUOTE}]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"sku": "CH-210", "quantity": 12, "colour": "grey"}, []),
        ({"quantity": 12.0}, []),
        ({}, ["missing"]),
        ({"quantity": "12"}, ["wrong-type"]),
        ({"quantity": True}, ["wrong-type"]),
        ({"quantity": 0}, ["bad-value"]),
        ({"quantity": 1, "sku": "chair"}, ["bad-value"]),
        ({"quantity": 1, "rush": True}, ["unexpected"]),
    ],
)
def test_arguments_are_held_against_the_schema_as_a_warning(arguments, expected):
    found = findings("invalid-arguments", user("Hi"), calls("create_quote", arguments), tools=TOOLS)
    assert [(finding.kind, finding.severity) for finding in found] == [(kind, "warning") for kind in expected]


def test_cut_arguments_are_not_json():
    call = calls("create_quote")
    call[0]["tool_calls"][0]["function"]["arguments"] = '{"quantity": 1'
    assert [finding.kind for finding in findings("invalid-arguments", user("Hi"), call, tools=TOOLS)] == ["not-json"]


def test_geminis_spelling_of_a_schema_is_understood():
    schema = {"type": "OBJECT", "properties": {"note": {"type": "STRING", "nullable": True}}}
    assert violations({"note": None}, schema) == []
    assert [violation.keyword for violation in violations({"note": 3}, schema)] == ["type"]


def test_a_reference_is_never_fetched():
    with model_server(lambda request: {}) as server:
        server.verify_request = lambda *connection: server.requests.append(connection)
        with pytest.raises(UnusableSchemaError):
            violations({}, {"$ref": f"{server.url}/schema.json"})
        assert server.requests == []


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"$ref": "#"}, 1),
        ({"type": "text"}, 1),
        ({"patternProperties": {"^(a|a)+$": {}}}, {"a" * 60 + "!": 1}),
        ({"pattern": "^(a|a)+$"}, "a" * 60 + "!"),
        (
            {
                "$ref": "#/$defs/0",
                "$defs": {str(n): {"anyOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(40)} | {"40": False},
            },
            1,
        ),
    ],
)
def test_a_malformed_or_endless_schema_is_refused(schema, value):
    with pytest.raises(UnusableSchemaError):
        violations(value, schema)


LEAVES = st.sampled_from([None, True, 0, 1, 2.5, "", "a", "ab"])
VALUES = st.recursive(
    LEAVES, lambda v: st.lists(v, max_size=2) | st.dictionaries(st.sampled_from("ab"), v), max_leaves=3
)
KINDS = st.sampled_from(["string", "integer", "number", "boolean", "null", "array", "object"])
LIMITS = st.dictionaries(
    st.sampled_from(["minimum", "maximum", "minLength", "maxItems"]), st.integers(0, 2), max_size=1
)
SCHEMAS = st.recursive(
    LIMITS | st.fixed_dictionaries({}, optional={"type": KINDS, "enum": st.lists(LEAVES, max_size=2)}),
    lambda s: st.fixed_dictionaries(
        {},
        optional={
            "properties": st.dictionaries(st.sampled_from("ab"), s),
            "required": st.just(["a"]),
            "additionalProperties": st.booleans(),
            "items": s,
            "anyOf": st.lists(s, min_size=1, max_size=2),
        },
    ),
    max_leaves=3,
)


@settings(max_examples=150)
@given(VALUES, SCHEMAS)
def test_the_quick_path_agrees_with_jsonschema(value, schema):
    assert (violations(value, schema) == []) == Draft202012Validator(schema).is_valid(value)


def test_a_clean_log_loads_no_slow_library():
    path = write_jsonl("log.jsonl", log(user("Hi"), calls("create_quote", {"quantity": 2}), says("Ok"), tools=TOOLS))
    code = f"import sys; from replay.api.checks import check; check([{path!r}]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "replay.rules.invalid_arguments" in loaded
    assert not {"jsonschema", "simpleeval"} & set(loaded)


def format_kinds(text, **replies):
    return [finding.kind for finding in findings("bad-format", user("Hi"), says(text), contract={"replies": replies})]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"quantity": 2}', []),
        ('{"quantity": "two"}', ["schema"]),
        ('{"quantity": NaN}', ["not-json"]),
        ('Sure! {"quantity": 2}', ["not-json"]),
        ("", ["not-json"]),
    ],
)
def test_a_reply_is_held_against_a_schema_file(text, expected):
    Path("reply.json").write_text("\ufeff" + json.dumps(QUOTE), encoding="utf-8")
    assert format_kinds(text, schema="reply.json") == expected


def test_the_length_of_a_reply_has_limits():
    assert format_kinds("one two three", max_words=3, max_characters=13, min_characters=13) == []
    assert format_kinds("one two three", max_words=2) == ["too-long"]
    assert format_kinds("one two three", max_characters=12) == ["too-long"]
    assert format_kinds("ok", min_characters=3) == ["too-short"]


def test_a_broken_reply_schema_is_the_users_error():
    with pytest.raises(ReplayError, match="not a JSON Schema"):
        format_kinds("{}", schema={"type": "text"})


@pytest.mark.parametrize(
    ("schema", "fits", "breaks"),
    [({"multipleOf": 0.01}, 19.99, 19.995), ({"minimum": 0, "exclusiveMinimum": True}, 1, 0)],
)
def test_cents_and_openapis_bounds_are_understood(schema, fits, breaks):
    assert (len(violations(fits, schema)), len(violations(breaks, schema))) == (0, 1)
