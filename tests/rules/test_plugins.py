import json
import pickle
from pathlib import Path

import pytest

from replay.api.checks import CheckOptions
from replay.api.intake import Intake
from replay.entry_points import load_entry_points
from replay.importers import read_logs
from replay.rules import rule_names
from tests.support.logs import calls, log, says, user, write_jsonl

PLUGIN = '''"""A quote is made twice."""
from replay.rules import Fault, Rule, Sound

def check(ledger):
    quotes = [deed for deed in ledger.done if deed.call.name == "create_quote"]
    yield from (Sound(deed.message) for deed in quotes[:1])
    yield from (Fault(deed.message, "again", "one is enough") for deed in quotes[1:])

RULE = Rule("second-quote", "tool-obedience", "error", check, __doc__)
'''


@pytest.fixture
def check(cli):
    path = write_jsonl("log.jsonl", log(user("Hi"), calls("create_quote"), calls("create_quote"), says("Ok")))
    return lambda *more: cli("check", path, "--format", "json", *more)


def with_plugin(source):
    Path("project").mkdir()
    Path("project/mine.py").write_text(source)
    Path("project/replay.toml").write_text('plugins = ["mine.py"]')
    return "--contract", "project/replay.toml"


def test_the_contract_adds_a_rule_from_a_file_beside_it(check):
    report = json.loads(check(*with_plugin(PLUGIN)).stdout)
    assert report["rules"]["second-quote"] == {"observations": 2, "findings": 1}
    assert report["verdict"] == "fail"


def test_an_installed_package_adds_a_rule_through_an_entry_point(check, monkeypatch, request):
    Path("site/acme-1.dist-info").mkdir(parents=True)
    Path("site/acme-1.dist-info/entry_points.txt").write_text("[replay.rules]\nsecond-quote = acme_rules:RULE\n")
    Path("site/acme-1.dist-info/METADATA").write_text("Name: acme\nVersion: 1\n")
    Path("site/acme_rules.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(Path("site").resolve())
    load_entry_points.cache_clear()
    request.addfinalizer(load_entry_points.cache_clear)
    assert "second-quote" in rule_names()
    assert [f["message"] for f in json.loads(check("--select", "second-quote").stdout)["findings"]] == [3]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (PLUGIN.replace("ledger.done", "ledger.dome"), "is unchecked: second-quote, message 0: the plug-in failed"),
        (PLUGIN.replace("Fault(deed.message", "Fault(99"), "no observation of this conversation"),
        (PLUGIN.replace("second-quote", "false-claim"), "two rules are named"),
        (PLUGIN.replace("tool-obedience", "speed"), "needs an axis"),
        ("import absent_package", "cannot load the plug-in mine.py"),
        ("x = 1", "defines no"),
    ],
)
def test_a_broken_plugin_is_named_and_never_passes(check, source, message):
    result = check(*with_plugin(source))
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize("name", ["edited_rules.py", "edited_rules"])
def test_a_worker_runs_the_plugin_that_its_caller_read(name, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    Path("replay.toml").write_text(f'plugins = ["{name}"]')
    (conversation,) = read_logs([write_jsonl("log.jsonl", log(user("Hi"), calls("create_quote"), says("Ok")))])
    sent = []
    for source in (PLUGIN, PLUGIN.replace("quotes[1:]", "quotes")):
        Path("edited_rules.py").write_text(source)
        sent.append(pickle.dumps(Intake(CheckOptions(select=["second-quote"]))))
    assert [len(pickle.loads(each).check(conversation).findings) for each in sent] == [0, 1]
