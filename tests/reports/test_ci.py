import json
from xml.etree import ElementTree

import pytest

from replay.api.checks import CheckOptions, check
from replay.api.runs import Agent, run
from replay.reports.ci import CI_FORMATS, render
from replay.reports.ci.suites import check_suite, run_suite
from replay.store import Store
from tests.support.logs import calls, log, says, user, write_jsonl

AWKWARD = "<b>|[x](http://a.example) 100%\x1b\uffff\n::error::forged ana@shop.example"
OPTIONS = CheckOptions(select=["false-claim"])


@pytest.fixture
def suite():
    lie = log(user("Quote, please."), calls("create_quote", {}, {"error": AWKWARD}), says("I've created the quote."))
    return check_suite(check([write_jsonl("a,b c.jsonl", lie, {"not": "a log"})], OPTIONS))


def test_junit_counts_a_finding_as_a_failure_and_a_gap_as_an_error(suite):
    root = ElementTree.fromstring(render("junit", suite))
    assert root.attrib == {"name": "replay check", "tests": "2", "failures": "1", "errors": "1"}
    assert "<b>|" in root.find(".//failure").text


def test_sarif_places_the_finding_and_admits_the_gap(suite):
    [sarif] = json.loads(render("sarif", suite))["runs"]
    [result] = sarif["results"]
    place = result["locations"][0]["physicalLocation"]
    assert place == {"artifactLocation": {"uri": "a%2Cb%20c.jsonl"}, "region": {"startLine": 1}}
    assert result["ruleId"] == sarif["tool"]["driver"]["rules"][0]["id"] == "false-claim"
    assert sarif["invocations"][0]["executionSuccessful"] is False


def test_log_text_cannot_start_a_workflow_command(suite):
    finding, gap, summary = render("github", suite).splitlines()
    assert finding.startswith("::error file=a%2Cb c.jsonl,line=1,title=false-claim::")
    assert "100%25" in finding
    assert "line=2,title=inconclusive" in gap
    assert summary.startswith("::notice title=replay check::fail")


def test_log_text_is_no_markup_in_markdown(suite):
    assert r"\<b\>\|\[x\](http\://a.example)" in render("markdown", suite)


@pytest.mark.parametrize("output", CI_FORMATS)
def test_sensitive_values_are_masked_and_an_empty_check_is_not_green(suite, output):
    assert "ana@" not in render(output, suite)
    assert "no conversation was read" in render(output, check_suite(check([], OPTIONS)))


def test_a_regressed_turn_is_a_failed_case():
    path = write_jsonl("logs.jsonl", log(user("Create a quote."), says("For which product?")))
    with Store("store.db") as store:
        report = run(store, Agent(lambda messages, tools: "I've created the quote."), [path], options=OPTIONS)
    [case] = run_suite(report.against_recording()).cases
    assert (case.name, case.verdict, case.notes[0].rule) == ("chat turn 0", "fail", "false-claim")
