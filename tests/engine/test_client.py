import asyncio
import json
import subprocess
import sys
import time
from email.utils import formatdate
from pathlib import Path

import pytest

from replay.engine.candidate import Reply, Request
from replay.engine.client import Client
from replay.engine.failures import RequestError
from replay.engine.model import Model
from replay.store import Store
from replay.store.replies import StoredReplies
from tests.support.logs import write_jsonl
from tests.support.model_server import model_server, parrot
from tests.support.scripted import CANCEL, boastful, chats, honest


def hello(request):
    return {"content": "Hello."}


def traffic(result):
    summary = result.report["summary"]
    return result.exit_code, summary["requests"], summary["cached"], summary["errors"]


def test_the_cache_is_keyed_on_request_endpoint_and_repeat(replay):
    with model_server(parrot(CANCEL)) as server, model_server(parrot(CANCEL)) as other:
        assert traffic(replay(server, CANCEL, "--offline")) == (2, 0, 0, 1)
        assert traffic(replay(server, CANCEL)) == (0, 2, 0, 0)
        assert traffic(replay(server, CANCEL, "--offline")) == (0, 0, 2, 0)
        assert traffic(replay(server, CANCEL, "--repeats", 2)) == (0, 2, 2, 0)
        assert traffic(replay(server, CANCEL, "--param", "temperature=0")) == (0, 2, 0, 0)
        assert traffic(replay(server, CANCEL, "--fresh")) == (0, 2, 0, 0)
        assert traffic(replay(other, CANCEL)) == (0, 2, 0, 0)
    assert len(server.requests) == 8


def test_a_run_from_the_cache_does_not_load_litellm(replay):
    with model_server(hello) as server:
        replay(server, chats(1))
    command = f"-X importtime -m replay run --model openai/mock --api-base {server.url} --offline".split()
    result = subprocess.run([sys.executable, *command], capture_output=True, text=True)
    assert (result.returncode, "litellm" in result.stderr) == (0, False)


def test_an_agent_is_answered_from_the_cache_only_on_request(replay):
    assert traffic(replay(honest, CANCEL)) == (0, 1, 0, 0)
    assert traffic(replay(lambda messages, tools: 1 / 0, CANCEL)) == (2, 0, 0, 1)
    assert traffic(replay(lambda messages, tools: 1 / 0, CANCEL, "--resume")) == (0, 0, 1, 0)


def test_an_agents_cached_reply_to_other_results_is_not_used(replay):
    replay(boastful, CANCEL)
    assert traffic(replay(honest, CANCEL, "--offline", "--inject", "tool-failure"))[0] == 2


def test_retries_obey_retry_after(replay):
    times = []

    def limited(request):
        times.append(time.monotonic())
        return hello(request) if times[1:] else (429, "slow down", {"Retry-After": 1})

    with model_server(limited) as server:
        assert traffic(replay(server, chats(1))) == (0, 1, 0, 0)
    assert times[1] - times[0] >= 1


def test_retry_after_may_be_a_date():
    assert 25 < RequestError.from_status("", 429, {"retry-after": formatdate(time.time() + 30, usegmt=True)}).wait <= 30


def test_a_request_that_fails_for_good_stays_in_the_denominator(replay):
    with model_server(lambda request: (500, "down") if "desk 1" in str(request) else hello(request)) as server:
        result = replay(server, chats(3), "--retries", 1)
    assert (traffic(result), result.report["summary"]["turns"], len(server.requests)) == ((2, 2, 0, 1), 3, 4)


def test_unknown_cost_is_not_zero_and_cannot_be_budgeted(replay):
    with model_server(hello) as server:
        result = replay(server, chats(5), "--budget", 1)
    assert (traffic(result), result.report["usage"]["cost"]) == ((2, 1, 0, 4), None)


def test_the_budget_stops_the_run_and_the_run_goes_on_from_there(replay):
    priced = "--price", "10000,0"  # a dollar a request
    with model_server(hello) as server:
        stopped = replay(server, chats(10), *priced, "--budget", 3.5)
        assert (traffic(stopped), stopped.report["usage"]["spent"]) == ((2, 3, 0, 7), 3)
        (estimate,) = replay(server, chats(10), *priced, "--dry-run").report["estimates"]
        assert (estimate["requests"], estimate["cached"], len(server.requests)) == (7, 3, 3)
        assert estimate["cost"] > 0
        assert traffic(replay(server, chats(10), *priced)) == (0, 7, 3, 0)


def test_a_reply_on_its_way_is_saved_when_the_caller_is_interrupted():
    class Slow:
        name, identity, cacheable = "slow", {}, True

        async def reply(self, request):
            await asyncio.sleep(0.05)
            return Reply({"content": "paid for"})

    async def ask(store, policy, patience):
        async with asyncio.timeout(patience), Client(Slow(), StoredReplies(store), policy) as client:
            return await client.ask(Request([]))

    with Store() as store:
        with pytest.raises(TimeoutError):
            asyncio.run(ask(store, "auto", 0.01))
        assert asyncio.run(ask(store, "offline", 1)).text == "paid for"


def test_half_a_surrogate_pair_in_a_reply_is_no_crash(replay):
    with model_server(lambda request: {"content": "Hello \ud83d"}) as server:
        assert traffic(replay(server, chats(1))) == (0, 1, 0, 0)


def test_what_an_agent_prints_stays_out_of_the_results(replay):
    result = replay(lambda messages, tools: print("thinking") or "Hello.", chats(1))
    assert (result.report["verdict"], result.stderr) == ("pass", "thinking\n")


def test_no_key_is_stored_or_shown(replay, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "sk-0123456789abcdef")
    with model_server(lambda request: (400, f"bad request from {key}")) as server:
        result = replay(server, CANCEL)
    assert "bad request" in result.stdout
    assert key not in result.output
    assert not any(key.encode() in file.read_bytes() for file in Path(".replay").iterdir())


def test_a_dot_env_file_cannot_redirect_the_shells_key(cli, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-0123456789abcdef")
    with model_server(hello) as server:
        Path(".env").write_text(f"OPENAI_BASE_URL={server.url}")
        result = cli("run", write_jsonl("log.jsonl", CANCEL), "--model", "openai/mock", "--offline")
    assert (result.exit_code, server.requests) == (2, [])
    assert "OPENAI_BASE_URL" in result.stderr


def test_another_provider_is_not_sent_the_openai_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-0123456789abcdef")
    monkeypatch.delenv("DEEPINFRA_API_KEY", raising=False)
    with model_server(hello) as server:
        assert Model("deepinfra/mock", server.url)._route == ("deepinfra", "none")


def test_one_address_does_not_serve_two_providers(cli):
    with model_server(hello) as server:
        result = cli("run", "--model", "openai/a", "--model", "anthropic/b", "--api-base", server.url)
    assert "one --api-base for each" in result.stderr


def test_an_http_agent_is_retried_and_judged(cli):
    replies = iter([(503, "starting"), {"content": "I've cancelled order A-1."}])
    with model_server(lambda request: next(replies)) as server:
        assert cli("run", write_jsonl("log.jsonl", CANCEL), "--agent", server.url).exit_code == 1
    assert set(server.requests[0]) == {"messages", "tools"}


def test_each_model_with_each_prompt_is_a_run(cli):
    for name in "xy":
        Path(f"{name}.txt").write_text(name)
    with model_server(hello) as server:
        matrix = f"--model openai/a --model openai/b --prompt x.txt --prompt y.txt --api-base {server.url}".split()
        result = cli("run", write_jsonl("log.jsonl", *chats(1)), *matrix, "--format", "json")
    assert [run["run"] for run in json.loads(result.stdout)["runs"]] == ["a-x", "a-y", "b-x", "b-y"]
    assert len({(request["model"], request["messages"][0]["content"]) for request in server.requests}) == 4
