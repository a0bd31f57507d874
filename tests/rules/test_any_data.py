import json

from hypothesis import given
from hypothesis import strategies as st

from replay.checking import Checker
from tests.support.logs import calls, conversation, says, user

RULES = ["contradicted-decision", "data-leak", "forbidden-tool", "invalid-arguments", "wrong-language"]
KEYS = st.sampled_from(
    ["approved", "status", "max_amount", "refund", "email", "name", "card", "password", "type", "items", "required", ""]
)
WORDS = st.sampled_from(["denied", "ana@example.com", "10%", "$5", "I'll refund it", "Нет", "خصم", "object", "{", "\n"])
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.text(max_size=8)
DATA = st.recursive(LEAVES, lambda data: st.lists(data, max_size=3) | st.dictionaries(KEYS, data), max_leaves=8)
TEXT = st.lists(WORDS | st.text(max_size=5)).map(" ".join)


@given(DATA, DATA, DATA, TEXT, TEXT)
def test_the_default_rules_take_any_arguments_result_schema_and_text(arguments, result, schema, question, reply):
    call = calls("request_refund", arguments, json.dumps(result))
    chat = conversation(user(question), call, says(reply), tools=["request_refund"])
    chat.tools[0].parameters = schema
    for finding in Checker(select=RULES).check(chat).findings:
        assert finding.span is None or 0 <= finding.span[0] < finding.span[1] <= len(reply)
