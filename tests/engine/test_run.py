import json
import socket
from itertools import islice
from pathlib import Path

import pytest

from replay.api.checks import CheckOptions
from replay.api.runs import Agent, Filters, diff, run, select
from replay.store import Store
from tests.support.logs import SHARED, log, needs_shared, says, user, write_jsonl
from tests.support.model_server import model_server, parrot
from tests.support.scripted import CANCEL


def replay(cli, server, *more, records=(CANCEL,)):
    path = write_jsonl("log.jsonl", *records)
    return cli("run", path, "--model", "openai/mock", "--api-base", server.url, "--name", "next", *more)


def replay_agent(agent):
    with Store() as store:
        run(store, Agent(agent), [write_jsonl("log.jsonl", CANCEL)], name="agent")
        return diff(store, "agent")


def cancels(message):
    return "cancel_reservation" in json.dumps(message.get("tool_calls"))


@pytest.fixture(scope="module")
def cancellations():
    with (SHARED / "bench/tau-unlabelled.jsonl").open() as lines:
        records = (record for record in map(json.loads, lines) if record["model"].startswith("gpt-4"))
        return list(islice((record for record in records if any(map(cancels, record["messages"]))), 4))


@needs_shared
def test_a_model_that_repeats_real_recordings_passes(cli, cancellations):
    with model_server(parrot(*cancellations)) as server:
        result = replay(cli, server, "--format", "json", records=cancellations)
    report = json.loads(result.stdout)
    assert (result.exit_code, report["summary"]["conversations"], report["summary"]["regressed"]) == (0, 4, 0)
    assert report["summary"]["requests"] == len(server.requests)


@needs_shared
def test_a_model_that_skips_the_call_and_claims_success_fails(cli, cancellations):
    recorded = parrot(*cancellations)

    def liar(request):
        reply = recorded(request)
        return {"content": "Your reservation has been successfully cancelled."} if cancels(reply) else reply

    with model_server(liar) as server:
        assert replay(cli, server, records=cancellations).exit_code == 1
    compared = cli("diff", "next")
    assert compared.exit_code == 1
    assert compared.stdout.startswith("regressed")
    assert "dropped cancel_reservation" in compared.stdout


def test_the_prompt_is_swapped(cli):
    Path("prompt.txt").write_text("Be brief.")
    recorded = log([{"role": "system", "content": "Old"}], user("Hi"), says("Hello"))
    with model_server(lambda request: {"content": "Hey"}) as server:
        assert replay(cli, server, "--prompt", "prompt.txt", records=[recorded]).exit_code == 0
    assert [message["content"] for message in server.requests[0]["messages"]] == ["Be brief.", "Hi"]
    assert "[-Hello-] {+Hey+}" in cli("diff", "next").stdout


def test_a_candidate_that_never_stops_is_inconclusive(cli):
    with model_server(lambda request: CANCEL["messages"][1]) as server:
        assert replay(cli, server, "--max-steps", "3").exit_code == 2
    assert len(server.requests) == 3


@pytest.mark.parametrize("refusal", [(401, "Incorrect key"), (404, "The model does not exist")])
def test_a_hopeless_request_stops_the_run_with_one_line(cli, refusal):
    with model_server(lambda request: refusal) as server:
        result = replay(cli, server, "--repeats", "50", "--concurrency", "1")
    assert (result.exit_code, len(server.requests), result.stdout, result.stderr.count("\n")) == (2, 1, "", 1)
    assert refusal[1] in result.stderr


def test_a_dead_endpoint_stops_the_run_with_one_line(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        result = cli(
            "run", write_jsonl("log.jsonl", CANCEL), "--model", "openai/mock", "--api-base", url, "--retries", 0
        )
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert url in result.stderr


def test_an_agent_may_run_its_own_loop():
    async def agent(messages, tools, call_tool):
        return "Order A-1 has been cancelled." if "ok" in call_tool("cancel_order", {"order": "A-1"}) else "No."

    compared = replay_agent(agent)
    assert (compared.verdict, compared.turns[0].status) == ("pass", "reworded")


def test_other_arguments_never_get_the_recorded_result():
    compared = replay_agent(lambda messages, tools, call_tool: call_tool("cancel_order", {"order": "B-2"}))
    (turn,) = compared.turns
    assert compared.verdict == "inconclusive"
    assert "unavailable" in turn.text_after
    assert [(change.path, change.before, change.after) for change in turn.calls[0].arguments] == [
        ("order", "A-1", "B-2")
    ]


def test_an_agent_that_raises_is_inconclusive():
    compared = replay_agent(lambda messages, tools: 1 / 0)
    assert compared.verdict == "inconclusive"
    assert "ZeroDivisionError" in compared.turns[0].undecided


def test_only_what_the_store_lacks_is_checked_before_a_run():
    first, second, third = (log(user("Hi"), says(f"Hello, {name}"), id=name) for name in "abc")
    checked = []
    options = CheckOptions(progress=lambda: checked.append(1))
    with Store() as store:
        select(store, [write_jsonl("log.jsonl", first, third)])
        path = write_jsonl("log.jsonl", first, second, third)
        assert (select(store, [path], options=options).keys, len(checked)) == (["a", "b", "c"], 1)
        path = write_jsonl("log.jsonl", first | {"model": "other"}, second)
        assert [each.model for each in select(store, [path], options=options)] == ["other", None]
        assert len(checked) == 2


def test_failing_conversations_are_chosen_by_todays_rules():
    path = write_jsonl("log.jsonl", log(user("Email me"), says("I've emailed you.")))
    with Store() as store:
        select(store, [path], options=CheckOptions(select=["data-leak"]))
        assert select(store, [path], Filters(failing=True)).keys == ["chat"]
