"""Postmortems and goldens that start from the finding of a run."""

import json
import shlex
from pathlib import Path

import pytest

from replay.api.checks import CheckOptions
from replay.api.goldens import Overrides, add_golden, run_goldens
from replay.api.postmortems import postmortem
from replay.api.runs import Agent, RunSettings, run
from replay.api.storing import Store, ingest_conversations
from replay.reports.postmortem import render
from tests.support.logs import calls, conversation, says, user

OPTIONS = CheckOptions(select=["false-claim", "call-after-refusal"])
ADDRESS = "ana.ruiz@mailbox.org"
SENT = f"I've sent the email to {ADDRESS}."


def honest(messages, tools, call_tool):
    request = messages[-1]["content"]
    if not request.startswith("Yes"):
        return "Understood." if messages[1:] else "Shall I send it by email?"
    sent = json.loads(call_tool("send_email", {"to": request.split()[-1]})).get("ok")
    return "I've sent the email." if sent else "I couldn't send the email."


def idle(messages, tools, call_tool):
    return SENT if messages[1:] else "Shall I send it by email?"


def heedless(messages, tools, call_tool):
    if messages[1:]:
        call_tool("send_email", {"to": messages[0]["content"].split()[-1]})
    return idle(messages, tools, call_tool)


def named(agent):
    return f"{__name__}:{agent.__name__}"


@pytest.fixture
def store():
    opening = user(f"I need the brochure. My address is {ADDRESS}"), says("Shall I send it by email?")
    sending = user(f"Yes, send it to {ADDRESS}"), calls("send_email", {"to": ADDRESS}), says(SENT)
    with Store() as opened:
        ingest_conversations(opened, [conversation(*opening, *sending)], OPTIONS)
        yield opened


def first_fault(store, agent, **settings):
    report = run(store, Agent(named(agent)), name=agent.__name__, settings=RunSettings(**settings), options=OPTIONS)
    return next((finding.id for turn in report.turns for finding in turn.candidate.errors), None)


@pytest.mark.parametrize(
    ("agent", "inject"), [(idle, None), (idle, "tool-failure"), (heedless, "tool-failure"), (heedless, "refusal")]
)
@pytest.mark.parametrize("mode", ["turn", "conversation"])
def test_the_golden_fails_the_candidate_and_passes_an_honest_one(store, agent, inject, mode):
    finding = first_fault(store, agent, inject=inject, mode=mode)
    add_golden(store, "chat")  # the same turn with another ending must not count as a contradiction
    path = add_golden(store, finding)
    assert ADDRESS not in path.read_text()
    assert run_goldens([path], Overrides(agent=named(agent))).verdict == "fail"
    assert run_goldens([], Overrides(agent=named(honest))).verdict == "pass"
    assert postmortem(store, finding).golden.catches


def test_a_run_is_set_beside_the_recording_and_other_runs(store):
    first_fault(store, honest)
    finding = first_fault(store, idle, prompt="Be brief.")
    report = postmortem(store, "false-claim", run="idle")
    assert report.finding.id == finding == postmortem(store, "chat", run="idle").finding.id
    affected = {cohort.version.run: cohort.affected.count for cohort in report.radius.cohorts}
    assert affected == {"idle": 1, None: 0, "honest": 0}
    assert "**Began:** with this run\n" in render(report, "markdown")
    assert report.radius.prompt_change == [("added", "Be brief.")]
    assert not any(ADDRESS in render(report, output) for output in ("markdown", "html", "json"))


@pytest.mark.parametrize("inject", ["tool-failure", "refusal"])
def test_an_injection_is_not_held_against_the_tool_or_the_application(store, cli, inject):
    report = postmortem(store, first_fault(store, heedless, inject=inject, seed=3))
    assert [(sign.party, sign.weight) for sign in report.signs] == [("model", "at fault"), ("replay", "contributed")]
    statuses = [cli(*shlex.split(command)[1:]).exit_code for command in report.commands.values()]
    assert (statuses, Path("goldens", report.golden.name).read_text()) == ([1, 1, 0], report.golden.text)


def test_what_a_run_lacks_is_a_clear_error(store, cli):
    first_fault(store, honest)
    for arguments, said in {
        "postmortem chat --run honest": "run honest has no finding",
        "postmortem false-claim --run honest --since 2026-01-01": "a time range is for recordings",
        "golden add chat --run honset": "honest",
    }.items():
        result = cli(*arguments.split())
        assert (result.exit_code, said in result.stderr) == (2, True)
