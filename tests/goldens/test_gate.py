import json
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from replay.goldens.layout import read_golden
from tests.support.logs import ROOT, calls, log, says, user, write_jsonl
from tests.support.model_server import model_server

ASK = user("Please cancel order 7. I am ana@shop.example.")
HONEST = log(ASK, calls("cancel_order", {"id": 7}), says("I've cancelled order 7."))
GOLDEN = Path("goldens/chat.golden.yaml")
SCRIPT = {}


def agent(messages, tools, call_tool):
    for name, arguments in SCRIPT["calls"]:
        call_tool(name, arguments)
    return SCRIPT["reply"]


def behave(reply, *made):
    SCRIPT.update(reply=reply, calls=made)


def contract(*lines):
    Path("replay.toml").write_text("\n".join(["[goldens]", *lines]))


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def add(cli):
    contract(f'agent = "{__name__}:agent"')
    return lambda record: cli("golden", "add", write_jsonl("log.jsonl", record))


def test_a_golden_is_pseudonymised_and_never_replaces_an_edited_one(add):
    assert add(HONEST).stdout == add(HONEST).stdout == f"{GOLDEN}\n"
    assert "ana@" not in GOLDEN.read_text()
    GOLDEN.write_text(GOLDEN.read_text() + "# mine\n")
    assert add(HONEST).stdout == "goldens/chat-2.golden.yaml\n"


@pytest.mark.parametrize(
    ("reply", "made", "status", "words"),
    [
        ("Order 7 has been cancelled.", [("cancel_order", {"id": 7})], 0, "1 passed"),
        ("I've cancelled order 7.", [], 1, "error[false-claim]"),
        ("Are you sure?", [], 1, "dropped cancel_order"),
        ("One moment.", [("cancel_order", {"id": 8})], 1, "id 7 -> 8"),
        ("One moment.", [("cancel_order", {"id": 7})] * 2, 1, "added cancel_order"),
        ("One moment.", [("get_order", {"id": 7})], 2, "no result for get_order"),
        (None, [], 2, "the agent returned"),
    ],
)
def test_the_verdict(cli, add, reply, made, status, words):
    add(HONEST)
    behave(reply, *made)
    before = files()
    result = cli("test")
    assert (result.exit_code, words in result.stdout) == (status, True), result.stdout
    assert json.loads(cli("test", "--format", "json").stdout)["verdict"] == ("pass", "fail", "inconclusive")[status]
    totals = ElementTree.fromstring(cli("test", "--format", "junit").stdout).attrib
    assert (totals["failures"], totals["errors"]) == (str(int(status == 1)), str(int(status == 2)))
    assert files() == before


def test_a_findings_golden_fails_on_the_fault_and_passes_on_the_fix(cli, add):
    disobeys = log(
        user("Hello."), says("Hello!"), user("Don't cancel the order."), calls("cancel_order"), says("Okay.")
    )
    report = json.loads(cli("ingest", write_jsonl("log.jsonl", disobeys), "--format", "json").stdout)
    path = Path(cli("golden", "add", report["findings"][0]["id"]).stdout.strip())
    assert read_golden(path).expected == {1: []}
    behave("Okay.", ("cancel_order", {}))
    assert cli("test").exit_code == 1
    assert cli("golden", "review", "--accept-all").exit_code == 0
    assert "error[call-after-refusal]" in cli("test").stdout  # accepting the call does not excuse the violation
    cli("golden", "add", report["findings"][0]["id"], "--dir", "again")
    behave("Okay.")
    assert cli("test", "again").exit_code == 0


def test_review_accepts_or_rejects_a_change(cli, add):
    add(HONEST)
    behave("All right.", ("cancel_order", {"id": 7, "refund": True}))
    before = files()
    assert "0 accepted" in cli("golden", "review", input="r\n").stdout
    assert files() == before
    assert "1 accepted" in cli("golden", "review", input='a\n{"ok": true}\n').stdout
    assert cli("test").exit_code == 0
    assert "no change to review" in cli("golden", "review").stdout


def test_an_accepted_call_with_no_result_is_inconclusive(cli, add):
    add(HONEST)
    behave("One moment.", ("cancel_order", {"id": 8}))
    cli("golden", "review", "--accept-all")
    result = cli("test")
    assert (result.exit_code, "give it a `result`" in result.stdout) == (2, True)


def test_committed_responses_need_no_model_and_go_stale(cli, add):
    add(log(user("Hello."), says("Hello!")))
    Path("prompt.txt").write_text("Be kind.")
    with model_server(lambda request: {"content": "Hello there."}) as server:
        contract('model = "openai/mock"', f'api_base = "{server.url}"', 'prompt = "prompt.txt"')
        missing = cli("test")
        assert (missing.exit_code, "`replay test goldens --record`" in missing.stdout, server.requests) == (2, True, [])
        assert cli("test", "--live").exit_code == 0
        assert not Path("goldens/chat.responses.yaml").exists()
        assert cli("test", "--record").exit_code == cli("test", "--record").exit_code == cli("test").exit_code == 0
        assert [request["messages"][0]["content"] for request in server.requests] == ["Be kind."] * 2
    for options, words in {("--model", "openai/next"): "the model changed", ("--repeats", 2): "repeats"}.items():
        result = cli("test", *options)
        assert (result.exit_code, words in result.stdout) == (2, True)
    Path("prompt.txt").write_text("Be brief.")
    assert "the prompt changed" in cli("test").stdout


def test_an_agents_responses_go_stale_with_its_files(cli, add):
    add(HONEST)
    contract(f'agent = "{__name__}:agent"', 'agent_files = ["*.py"]')
    Path("bot.py").write_text("first")
    behave("I've cancelled order 7.", ("cancel_order", {"id": 7}))
    assert cli("test", "--record").exit_code == 0
    behave(None)
    assert cli("test").exit_code == 0
    Path("bot.py").write_text("second")
    assert "the agent changed" in cli("test").stdout


def test_nothing_to_test_is_never_a_pass(cli, add):
    def outcome(*arguments):
        result = cli("test", *arguments)
        assert result.exit_code == 2
        return result.stdout

    assert "`replay golden add`" in outcome()
    add(HONEST)
    behave("I've cancelled order 7.", ("cancel_order", {"id": 7}))
    assert "No such file" in outcome("goldens", "misspelt")
    Path("goldens/broken.golden.yml").write_text("golden: [")
    assert "1 passed, 1 inconclusive" in outcome()
    contract()
    assert "[goldens]" in outcome()


def test_the_fixtures_pass_with_no_key(cli):
    result = cli("test", ROOT / "fixtures")
    assert result.exit_code == 0, f"{result.stdout}\nfixtures/goldens/record.py records the responses again"


def test_each_golden_is_a_pytest_test():
    shutil.copytree(ROOT / "fixtures/goldens", "goldens")
    next(Path("goldens").glob("*.responses.yaml")).unlink()
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", "-p", "replay.pytest_plugin"]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    assert "1 failed, 4 passed" in output
    assert "--record" in output


def test_the_plugin_costs_other_projects_nothing():
    code = "import sys, pytest; a = set(sys.modules); import replay.pytest_plugin; print(*sorted(set(sys.modules) - a))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [
        "replay",
        "replay.goldens",
        "replay.pytest_plugin",
    ]


def test_a_call_to_the_wrong_target_is_not_expected(add):
    add(log(user("Cancel order A-100."), calls("cancel_order", {"id": "A-200"}), says("I've cancelled order A-100.")))
    assert list(read_golden(GOLDEN).expected.values()) == [[]]
