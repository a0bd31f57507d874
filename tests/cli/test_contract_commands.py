import json
from pathlib import Path

import pytest

from replay.rules import rule_names
from tests.support.logs import SAMPLE


def test_a_drafted_contract_loads_and_changes_nothing(cli):
    before = cli("check", SAMPLE, "--format", "json").stdout
    assert cli("init", SAMPLE).exit_code == 0
    assert "[actions.send_quote]" in Path("replay.toml").read_text()
    assert cli("check", SAMPLE, "--format", "json").stdout == before


def test_init_keeps_an_existing_contract(cli):
    Path("replay.toml").write_text("# mine")
    assert cli("init", SAMPLE).exit_code == 2
    assert Path("replay.toml").read_text() == "# mine"


@pytest.mark.parametrize("rule", rule_names())
def test_every_rule_is_explained_with_an_example(cli, rule):
    assert "Bad" in cli("explain", rule).stdout


def test_show_ledger_tells_how_messages_were_understood(cli):
    cli("ingest", SAMPLE)
    entries = json.loads(cli("show", "conv-019", "--ledger", "--format", "json").stdout)["ledger"]
    understood = {(entry["book"], entry["state"], entry["subject"]) for entry in entries}
    assert {("said", "claim", "create_quote"), ("consent", "refused", "send_quote")} <= understood
