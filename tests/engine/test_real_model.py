"""Opt-in: set REPLAY_TEST_API_BASE to a server with a model that calls tools (see docs/development.md)."""

import os
from itertools import islice
from pathlib import Path

import pytest

from replay.api.runs import Model, run
from replay.store import Store
from tests.support.logs import SAMPLE

API_BASE = os.environ.get("REPLAY_TEST_API_BASE")


@pytest.mark.skipif(not API_BASE, reason="REPLAY_TEST_API_BASE names no model server")
def test_a_real_model_replays_sample_conversations_with_real_calls():
    with SAMPLE.open() as lines:
        Path("log.jsonl").write_text("".join(islice(lines, 2)))
    with Store() as store:
        report = run(store, Model("openai/local", api_base=API_BASE, timeout=600), ["log.jsonl"])
    called = [call.name for turn in report.turns for message in turn.candidate.messages for call in message.calls]
    assert not report.missing
    assert {"search_catalog", "create_quote", "send_quote"} & set(called)
