"""Files as real producers wrote them."""

import json
import random

import msgspec
import pytest

from replay.conversation import Conversation
from replay.importers import openai_chat, read_bytes, read_logs
from replay.importers.formats import otlp
from replay.importers.traces.spans import Span
from replay.ledger import Ledger
from tests.support.logs import SHARED, needs_shared

pytestmark = needs_shared

FORMATS = SHARED / "formats"
EXPECTED = json.loads((FORMATS / "expected.json").read_text()) if FORMATS.is_dir() else {}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_format_gives_the_expected_counts(name):
    conversations = [read for read in read_logs([FORMATS / name]) if isinstance(read, Conversation)]
    deeds = [deed for conversation in conversations for deed in Ledger(conversation).done]
    assert {
        "conversations": len(conversations),
        "user_turns": sum(message.role == "user" for each in conversations for message in each.messages),
        "tool_calls": len(deeds),
        "failed_calls": sum(deed.failed for deed in deeds),
    }.items() <= EXPECTED[name].items()
    for conversation in conversations:
        assert [deed.call.name for deed in deeds] == ["search_catalog", "search_catalog", "create_quote", "send_email"]
        assert ("footrest" in deeds[1].call.arguments, "FR-ARIA-02" in str(deeds[1].payload)) == (True, True)
        assert conversation.gaps == ()
        (again,) = read_bytes(json.dumps(openai_chat.write(conversation)).encode())
        assert again == msgspec.structs.replace(conversation, source=again.source, assembled_from=())


@pytest.mark.parametrize("name", ["otel_genai_openai_no_content.json", "openai_agents_trace_responses.json"])
def test_a_trace_without_text_is_inconclusive(cli, name):
    result = cli("check", FORMATS / name)
    assert result.exit_code == 2
    assert "content capture" in result.stderr


@pytest.mark.parametrize("path", sorted(FORMATS.glob("public/*.json*")), ids=lambda path: path.name)
def test_public_logs_are_read_whole(path):
    read = list(read_logs([path]))
    assert all(isinstance(each, Conversation) for each in read)
    assert any(message.role == "assistant" for message in read[0].messages)


def test_public_logs_are_not_accused(cli):
    result = cli("check", *sorted(FORMATS.glob("public/*.json*")), "--format", "json")
    assert json.loads(result.stdout)["findings"] == []


def test_a_trajectory_is_joined_to_its_continuation():
    parts = [FORMATS / "public" / name for name in ("atif_terminus2_cont1.json", "atif_terminus2.json")]
    (whole,) = read_logs(parts)
    (alone,) = read_logs(parts[:1])
    assert (whole.gaps, len(alone.gaps)) == ((), 1)
    assert "mkdir" in whole.messages[1].calls[0].arguments


@pytest.mark.parametrize("name", ["otel_genai_pydantic_ai.pb", "openllmetry.json", "openinference_langgraph.json"])
def test_stored_spans_assemble_alike_in_any_order_and_twice(name):
    spans = otlp.read_spans((FORMATS / name).read_bytes())
    stored = msgspec.json.decode(msgspec.json.encode(spans * 2), type=list[Span])
    random.Random(1).shuffle(stored)
    assert list(otlp.assemble(stored)) == list(otlp.assemble(spans))
    assert {otlp.conversation_of(span) for span in spans} - {""} == {"conv-furniture-001"}
    root = next(span for span in spans if span.is_root)
    assert otlp.unfinished_traces(spans) == set()
    assert otlp.unfinished_traces([span for span in spans if span is not root]) == {root.trace}


@pytest.mark.parametrize("name", ["litellm_standard_logging.jsonl", "langsmith_runs_batch.jsonl"])
def test_one_conversation_over_several_files(tmp_path, outline, name):
    for number, line in enumerate(reversed((FORMATS / name).read_text().splitlines())):
        (tmp_path / f"{number}.log").write_text(line)
    assert list(map(outline, read_logs([tmp_path]))) == list(map(outline, read_logs([FORMATS / name])))


@pytest.mark.parametrize("slices", [[(4, 8), (0, 4), (8, 12)], [(0, 4), (0, 12), (0, 8)]])
def test_the_runs_of_a_pydantic_ai_conversation_are_joined(read, slices):
    history = json.loads((FORMATS / "pydantic_ai_messages.json").read_text())
    (joined,), (whole,) = read(*(history[start:end] for start, end in slices)), read(history)
    assert (joined.messages, joined.usage) == (whole.messages, whole.usage)
