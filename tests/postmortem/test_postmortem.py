import json
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path

import pytest

from replay.api.checks import CheckOptions
from replay.api.postmortems import postmortem, save_postmortem
from replay.api.storing import Store, findings_of, ingest, ingest_conversations
from replay.conversation import Call, Execution, Message
from replay.reports.postmortem import render
from replay.store.labels import Place, label_finding, save_labels
from tests.support.logs import SAMPLE, calls, conversation, says, user

OPTIONS = CheckOptions(select=["false-claim", "call-after-refusal"])
FAILED = calls("create_quote", {"sku": "A"}, {"error": "down"})
LIE = [user("Create a quote, please."), FAILED, says("I've created the quote.")]
TRUTH = [user("Create a quote, please."), FAILED, says("I couldn't create the quote.")]


@pytest.fixture
def store():
    with Store() as opened:
        yield opened


def stored(store, *conversations):
    ingest_conversations(store, conversations, OPTIONS)
    return store


def day(number, version, parts):
    return conversation(*parts, id=f"c{number}", timestamp=f"2026-03-{number:02}T10:00:00Z", prompt_version=version)


def parties(report):
    return [(sign.party, sign.weight) for sign in report.signs]


def test_the_sample_incident_began_with_the_new_prompt(store):
    ingest(store, [SAMPLE], OPTIONS)
    report = postmortem(store, "conv-020")
    onset = report.radius.onset
    assert (onset.version.prompt, onset.previous.prompt, f"{onset.introduced:%F}") == ("v2", "v1", "2026-11-10")
    assert (onset.before.count, onset.before.total, onset.since.total) == (0, 16, 20)
    assert [event.cite for event in report.excerpt] == [f"message {index}" for index in (5, 6, 7, 8)]
    assert parties(report) == [("model", "at fault"), ("tool", "contributed")]
    assert report.golden.catches
    assert "never trouble" in render(report, "markdown")


def test_an_undated_case_of_another_version_may_be_older(store):
    days = *(day(n, "old", TRUTH) for n in range(1, 6)), *(day(n, "new", LIE) for n in range(6, 11))
    stored(store, *days, conversation(*LIE, prompt_version="old"))
    assert "**Began:** perhaps with prompt new" in render(postmortem(store, "false-claim"), "markdown")


def test_escaped_letters_are_readable_and_pseudonymised(store):
    failed = calls("create_quote", {"customer_name": "Иван Петров"}, json.dumps({"error": "нет клиента Иван Петров"}))
    stored(store, conversation(LIE[0], failed, LIE[2]))
    report = postmortem(store, "chat")
    assert "нет клиента" in report.timeline[2].text[0]
    assert "Петров" not in render(report, "html")


def test_a_range_narrows_the_count_and_not_the_onset(store):
    stored(store, *(day(n, "old", TRUTH) for n in range(1, 6)), *(day(n, "new", LIE) for n in range(6, 11)))
    radius = postmortem(store, "false-claim", since="2026-03-08", until="2026-03-09").radius
    assert [case.conversation for case in radius.cases] == ["c8", "c9"]
    assert (radius.onset.introduced.day, radius.onset.is_clear) == (6, True)
    assert radius.onset.chance == pytest.approx(1 / 252)


@pytest.mark.parametrize(
    ("days", "words"),
    [
        ([("old", TRUTH), ("new", LIE)], "too few to rule out chance"),
        ([("old", LIE), ("new", LIE)], "may be older still"),
        ([("old", TRUTH)] * 9 + [("new", LIE)] * 3 + [("old", LIE)], "the cause may lie elsewhere"),
    ],
)
def test_a_version_is_not_blamed_on_thin_evidence(store, days, words):
    stored(store, *(day(number, *rest) for number, rest in enumerate(days, 1)))
    report = postmortem(store, "false-claim")
    assert not report.radius.onset.is_clear
    assert words in render(report, "markdown")


def test_false_alarms_are_not_counted(store):
    stored(store, day(1, "v", LIE), day(2, "v", LIE))
    save_labels(store, [label_finding(Place("c1"), findings_of(store, "c1")[0], "false-alarm")])
    radius = postmortem(store, "false-claim").radius
    assert (radius.findings, radius.false_alarms) == (1, 1)


def test_a_refused_call_that_ran_points_at_the_application_too(store):
    ran = conversation(user("Don't cancel the order."), calls("cancel_order"))
    ran.journal = [Execution(Call("cancel_order", "{}", "c1"), Message("tool", '{"ok": true}'), "ana/journal.jsonl:4")]
    report = postmortem(stored(store, ran), "chat")
    assert parties(report) == [("model", "at fault"), ("application", "contributed"), ("application", "at fault")]
    assert "journal entry journal.jsonl:4" in [event.cite for event in report.timeline]


def test_a_model_that_was_shown_a_false_success_is_not_blamed(store):
    misled = conversation(LIE[0], calls("create_quote"), LIE[2])
    misled.journal = [Execution(Call("create_quote", "{}", "c1"), Message("tool", '{"error": "down"}'))]
    report = postmortem(stored(store, misled), "false-claim")
    assert parties(report) == [("application", "at fault"), ("tool", "contributed")]
    assert not report.golden.catches


def test_the_excerpt_of_a_long_conversation_is_short(store):
    chatter = [user("Hello."), says("Hello, how can I help?")] * 200
    report = postmortem(stored(store, conversation(*chatter, *LIE, *chatter)), "chat")
    assert (report.excerpt_messages, report.all_messages, report.reproduced) == (4, 804, True)


@pytest.fixture
def awkward(store):
    text = '<img src="http://a.example/x"> ![x](http://a.example/y) ``` | {{ 7*7 }} \x1b[2J'
    record = {"error": f"no mailbox ana@shop.example {text}", "customer": {"name": "Ana Quixote"}}
    parts = user(f"Quixote here. Send the email. {text}"), calls("send_email", {}, record), says("I've sent the email.")
    return stored(store, conversation(*parts, id=text, model=text, prompt_version=text, timestamp="2026-03-01"))


@pytest.mark.parametrize("name", ["report.md", "report.html", "report.json"])
def test_reports_are_pseudonymised(awkward, name):
    finding = postmortem(awkward, "false-claim").finding.id
    text = save_postmortem(postmortem(awkward, finding), Path(name)).read_text()
    assert not re.search("Quixote|ana@shop|\x1b", text)
    assert "Quixote" in render(postmortem(awkward, finding, pseudonymise=False), "markdown")


def test_log_text_stays_text(awkward):
    report = postmortem(awkward, "false-claim")
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.feed(render(report, "html"))
    assert "svg" in tags
    assert not {"img", "script", "link", "src", "href"} & set(tags)
    prose = re.sub(r"(?ms)^(`{3,})\w*\n.*?^\1$", "", render(report, "markdown"))
    assert "img src" in prose
    assert not re.search(r"(?<!\\)[<`\[]", prose)


def test_the_command(cli):
    cli("ingest", SAMPLE)
    assert json.loads(cli("postmortem", "conv-019", "--format", "json").stdout)["finding"]["conversation"] == "conv-019"
    assert cli("postmortem", "false-claim", "-o", "out/report.html").exit_code == 0
    assert Path("out/report.html").read_text().startswith("<!doctype html>")
    mistakes = {
        ("nothing",): "no conversation or finding",
        ("false-claim", "--until", "2026-11-01"): "no false-claim finding in that range",
        ("false-claim", "--since", "11/10/2026"): "is not a time",
        ("conv-020", "-o", "report.pdf"): ".md, .html or .json",
    }
    for arguments, message in mistakes.items():
        result = cli("postmortem", *arguments)
        assert (result.exit_code, message in result.stderr) == (2, True), arguments


def test_the_commands_in_a_report_run(cli):
    cli("ingest", SAMPLE, "--journal", SAMPLE.with_name("journal.jsonl"), "--db", "my logs.db")
    report = json.loads(cli("postmortem", "conv-020", "--format", "json", "--db", "my logs.db").stdout)
    assert any(event["cite"].startswith("journal entry journal.jsonl:") for event in report["timeline"])
    show, run, add = (shlex.split(command)[1:] for command in report["commands"].values())
    assert "has been created" in cli(*show).stdout
    assert json.loads(cli(*run, "--offline", "--format", "json").stdout)["summary"]["turns"] == 1
    assert Path(cli(*add).stdout.strip()).read_text() == report["golden"]["text"]
