import json

import pytest

from replay.conversation import Conversation
from replay.importers import read_bytes


@pytest.fixture
def read():
    """Reads records as one JSONL file, all of which must be readable."""

    def conversations(*records):
        found = list(read_bytes("\n".join(map(json.dumps, records)).encode()))
        assert [each for each in found if not isinstance(each, Conversation)] == []
        return found

    return conversations


@pytest.fixture
def outline():
    """A conversation in a line for each message: `user: Hi`, `call: send`, `error: down`."""

    def line(message):
        if message.calls:
            return f"{message.text} call: {', '.join(call.name for call in message.calls)}".strip()
        return f"{message.mark or message.role}: {message.text}"

    return lambda conversation: [line(message) for message in conversation.messages if message.role != "system"]
