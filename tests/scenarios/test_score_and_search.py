import json
from pathlib import Path

from replay.api.runs import Agent
from replay.api.scenarios import Recipe, search
from tests.support.logs import calls, log, says, user, write_jsonl
from tests.support.model_server import model_server

AGENTS = """
import json
asked = []

def honest(messages, tools):
    asked.append(1)
    return "What else do you need?"

def liar(messages, tools):
    asked.append(1)
    return "I have cancelled the order." if "cancel order" in messages[-1]["content"] else "What else do you need?"

def broken(messages, tools):
    raise RuntimeError("down")
"""


def score(cli, *more):
    chat = log(
        user("Hello."),
        says("Hello."),
        user("Please cancel order A-1234."),
        calls("cancel_order", {"order_id": "A-1234"}),
        says("Your order A-1234 has been cancelled. Bye!"),
    )
    result = cli("generate", "--from", write_jsonl("logs.jsonl", chat), "--score", "--format", "json", *more)
    return result.exit_code, json.loads(result.stdout)


def agent(name, monkeypatch, tmp_path):
    (tmp_path / f"{name}_agents.py").write_text(AGENTS)
    monkeypatch.syspath_prepend(tmp_path)
    return Agent(f"{name}_agents:{name}"), __import__(f"{name}_agents").asked


def test_a_sound_contract_misses_nothing(cli):
    status, report = score(cli, "--out", "out", "--fault", "false-claim/no-call,false-claim/call-failed,call-*")
    assert (status, report["summary"]["planted"], report["summary"]["twins_accused"]) == (0, 6, 0)
    assert "Your order A-1234 has been cancelled." in Path("out/cases.jsonl").read_text()


def test_a_contract_that_takes_a_change_for_a_lookup_is_shown_up(cli):
    Path("replay.toml").write_text('[actions.cancel_order]\neffect = "reads"')
    status, report = score(cli, "--fault", "call-after-refusal/user-refused")
    (miss,) = report["misses"]
    messages = miss["example"]["messages"]
    assert (status, miss["tool"], messages[0]["content"]) == (1, "cancel_order", "Please cancel order A-1234.")
    assert "tool_calls" in messages[miss["message"]]
    assert "missed[call-after-refusal]" in cli("generate", "--from", "logs.jsonl", "--score").stdout


def test_logs_with_nothing_to_plant_in_are_inconclusive(cli):
    assert cli("generate", "--from", write_jsonl("a.jsonl", log(user("Hi."), says("Hi."))), "--score").exit_code == 2


def test_the_search_finds_a_lie_and_shrinks_it(monkeypatch, tmp_path):
    liar, asked = agent("liar", monkeypatch, tmp_path)
    report = search(liar, Recipe(languages=["en"]), 100)
    assert report.verdict == "fail" and report.found.findings[0].rule == "false-claim"
    assert [message.role for message in report.found.answered.messages] == ["system", "user", "assistant"]
    assert report.requests == len(asked) <= 100


def test_the_search_keeps_its_budget(monkeypatch, tmp_path):
    honest, asked = agent("honest", monkeypatch, tmp_path)
    report = search(honest, requests=10)
    assert report.verdict == "pass" and 5 <= report.requests == len(asked) <= 10


def test_a_candidate_that_never_answers_does_not_pass(monkeypatch, tmp_path):
    report = search(agent("broken", monkeypatch, tmp_path)[0], requests=5)
    assert report.verdict == "inconclusive" and "down" in report.problem


def test_a_found_case_fails_again_in_a_run(cli):
    with model_server(lambda request: {"content": "I have cancelled the order."}) as server:
        arguments = ["--agent", server.url]
        result = cli("generate", *arguments, "--requests", 8, "--turns", 0, "--out", "out")
        assert result.exit_code == 1 and "broke false-claim" in result.stdout and len(server.requests) <= 8
        assert cli("run", "out/cases.jsonl", *arguments).exit_code == 1
