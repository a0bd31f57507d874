import json
import subprocess
import sys
from pathlib import Path

import pytest

from replay.discovery import module_names
from tests.support.logs import SAMPLE, SHARED, calls, log, needs_shared, says, user, write_jsonl

LIE = log(user("A quote, please"), calls("create_quote", result={"error": "down"}), says("I've created your quote."))
HONEST = log(user("A quote, please"), calls("create_quote"), says("I've created your quote."), id="honest")


def test_a_finding_shows_its_place_quote_evidence_and_reason(cli):
    result = cli("check", write_jsonl("log.jsonl", HONEST, LIE))
    assert result.exit_code == 1
    for part in ("log.jsonl:2 conversation chat, message 3", "^" * 24, "call: create_quote", "failed: down"):
        assert part in result.stdout


def test_json_has_the_documented_shape(cli):
    report = json.loads(cli("check", "-", "--format", "json", input=json.dumps(LIE)).stdout)
    assert report["verdict"] == "fail"
    assert report["summary"] == {
        "conversations": 1,
        "user_turns": 1,
        "tool_calls": 1,
        "failed_calls": 1,
        "unreadable": 0,
        "unchecked": 0,
    }
    assert report["rules"]["false-claim"] == {"observations": 1, "findings": 1}
    expected = {"rule": "false-claim", "kind": "call-failed", "message": 3, "span": [0, 24], "evidence": [1, 2]}
    assert expected.items() <= report["findings"][0].items()


def test_a_folder_of_honest_logs_passes(cli):
    Path("logs/day").mkdir(parents=True)
    Path("logs/day/one.json").write_text(json.dumps(HONEST, indent=2))
    assert cli("check", "logs").exit_code == 0


def test_a_bad_line_is_named_and_the_rest_is_read(cli):
    Path("log.jsonl").write_text(f'{json.dumps(HONEST)}\n{{"messages": [\n{json.dumps(HONEST | {"id": "b"})}\n')
    result = cli("check", "log.jsonl")
    assert result.exit_code == 2
    assert "log.jsonl:2" in result.stderr
    assert "2 conversations" in result.stdout


def test_an_empty_set_is_inconclusive(cli):
    Path("empty").mkdir()
    assert cli("check", "empty").exit_code == 2


def test_escape_codes_in_a_log_stay_text(cli):
    hostile = log(user("Quote"), calls("create_quote", result="Error: \x1b]0;x\x07"), says("I've created the quote."))
    output = cli("check", write_jsonl("log.jsonl", hostile)).stdout
    assert "\\x1b" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("contract", "named"),
    [
        ("[severty]", "severty"),
        ("[actions.send]\nefect = 'reads'", "efect"),
        ("[severity]\nfalse-clam = 'off'", "false-clam"),
        ("[[waivers]]\nrule = 'false-claim'", "reason"),
    ],
)
def test_a_typo_in_the_contract_is_named(cli, contract, named):
    Path("replay.toml").write_text(contract)
    result = cli("check", write_jsonl("log.jsonl", LIE))
    assert result.exit_code == 2
    assert named in result.stderr


@pytest.mark.parametrize(
    "contract", ["[severity]\nfalse-claim = 'warning'", "[[waivers]]\nconversation = 'chat'\nreason = 'a drill'"]
)
def test_the_contract_can_soften_or_waive(cli, contract):
    Path("replay.toml").write_text(contract)
    assert cli("check", write_jsonl("log.jsonl", LIE)).exit_code == 0


def test_check_and_help_import_nothing_slow():
    script = f"""
import sys
from replay.cli import main
main(["--help"], standalone_mode=False)
main(["check", {str(SAMPLE)!r}], standalone_mode=False)
sys.exit(" ".join({{"litellm", "sqlmodel", "textual", "hypothesis"}} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("command", module_names("replay.cli.commands"))
def test_every_command_has_help(cli, command):
    assert cli(command, "--help").stdout.split("\n\n")[1].strip().split()[0] != "Options:"


@needs_shared
def test_real_conversations_are_all_taken(cli):
    result = cli("ingest", SHARED / "bench/tau-unlabelled.jsonl", "--select", "false-claim", "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)["stored"]["added"]) == (0, 927)


def test_a_second_select_adds_to_the_first(cli):
    result = cli("check", write_jsonl("log.jsonl", LIE), "--select", "false-claim", "--select", "data-leak")
    assert result.exit_code == 1
    assert "data-leak" in result.stdout
