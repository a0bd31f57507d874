import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.checking import Checker
from replay.conversation import Call
from replay.errors import ReplayError
from replay.goldens.folders import golden_conversations
from replay.goldens.golden import Expected
from replay.goldens.layout import golden_text, read_golden, rewrite_expected
from replay.goldens.making import make_golden
from tests.support.logs import calls, conversation, says, user

FILE = Path("a.golden.yaml")
TEXT = st.text(min_size=1) | st.sampled_from(
    ["no", "1e3", "2026-01-01", "a: b", " a\n b \n\n", "a\r\nb", "a\x85b\n", "null"]
)
DATA = st.recursive(
    TEXT | st.integers() | st.floats(allow_nan=False) | st.none(), lambda inner: st.lists(inner, max_size=2)
)
WRITTEN = """\
golden: 1
id: mine
messages:
- user: Cancel order 7.
  expect:  # must cancel
  - tool: cancel_order
    arguments: {id: 7, day: 2026-01-01}
# the recording
- assistant: Which day?
- {user: Thanks., expect: []}
- assistant: You're welcome.
"""


def written(text):
    FILE.write_text(text, encoding="utf-8", newline="")
    return FILE


@given(TEXT, DATA)
def test_a_golden_reads_back_as_it_was(text, data):
    payload = json.dumps({text: data}, ensure_ascii=False)
    original = conversation(
        user(text), calls("create_quote", {text: data}, payload), calls("get_order", {}, text), says(text)
    )
    golden = read_golden(
        written(golden_text(make_golden(original, Checker(select=["false-claim"]), pseudonymise=False)))
    )

    def content(recording):
        return [(m.role, m.text, [(call.name, call.arguments) for call in m.calls]) for m in recording.messages]

    assert content(golden.conversation) == content(original)
    assert golden.expected == {0: [Expected(Call("create_quote", payload))]}


@pytest.mark.parametrize("text", [WRITTEN, "\ufeff" + WRITTEN.replace("\n", "\r\n")])
def test_a_golden_may_be_written_in_an_editor(text):
    golden = read_golden(written(text))
    assert golden.expected == {0: [Expected(Call("cancel_order", '{"id": 7, "day": "2026-01-01"}'))], 1: []}
    assert golden.lines == {0: 4, 1: 10}


@pytest.mark.parametrize("turn", [0, 1])
@pytest.mark.parametrize("new", [[], [Expected(Call("send_email", '{"body": "a\\n\\nb\\n"}'), "sent\nat once\n\n")]])
def test_accepting_changes_one_turn_and_keeps_comments(turn, new):
    before = read_golden(written(WRITTEN))
    rewrite_expected(FILE, turn, new)
    after = read_golden(FILE)
    assert (after.expected, after.conversation) == (before.expected | {turn: new}, before.conversation)
    assert "# the recording" in FILE.read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("golden: [1", "not valid YAML"),
        (WRITTEN.replace("golden: 1", "golden: 2"), "golden"),
        (WRITTEN.replace("  expect:", "  expects:"), "unknown field `expects`"),
        (WRITTEN.replace("- assistant: You're welcome.\n", ""), ":10: a message with `expect` needs a recorded answer"),
        (WRITTEN.replace("Which day?", "Which day?\n  user: Monday"), "needs one of"),
        (WRITTEN.replace("Which day?", "Which day?\n  assistant: Which?"), ":10: `assistant` is given twice"),
        ("golden: 1\nid: a\nmessages: [{user: Hi}, {assistant: Hello}]", "nothing to replay"),
        ("a: &a [1]\nb: *a", "aliases"),
        ("[" * 500, "nested"),
    ],
    ids=range(10),
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(ReplayError, match=message):
        read_golden(written(text))


def test_goldens_load_as_conversations_with_their_files():
    [recording] = golden_conversations([written(WRITTEN).parent])
    assert (recording.id, recording.source) == ("mine", str(FILE))


def test_typed_claims_are_kept_under_the_same_pseudonyms():
    wording = "Write to ana.ruiz@gmail.com."
    original = conversation(user("Whom do I ask?"), says(wording))
    original.messages[1].claims = json.dumps([{"sku": "CH-1", "field_path": "contact", "wording": wording}])
    text = golden_text(make_golden(original, Checker(select=["false-claim"])))
    reply = read_golden(written(text)).conversation.messages[1]
    assert json.loads(reply.claims) == [{"sku": "CH-1", "field_path": "contact", "wording": reply.text}]
    assert "ana.ruiz" not in text
