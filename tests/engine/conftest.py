import json

import pytest

from tests.support.logs import write_jsonl

_AGENT_MODULE = "tests.support.scripted:current"


@pytest.fixture
def replay(cli, monkeypatch):
    """Runs `replay run` with an agent function or a model server. The result has the JSON output as `report`."""

    def invoke(candidate, records, *more, output="json"):
        if callable(candidate):
            monkeypatch.setattr(_AGENT_MODULE.replace(":", "."), candidate)
            who = ["--agent", _AGENT_MODULE]
        else:
            who = ["--model", "openai/mock", "--api-base", candidate.url]
        path = write_jsonl("log.jsonl", *(records if isinstance(records, list) else [records]))
        result = cli("run", path, *who, "--name", "next", "--format", output, *more)
        result.report = json.loads(result.stdout) if output == "json" and result.stdout else None
        return result

    return invoke
