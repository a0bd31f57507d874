import pytest
from msgspec.structs import replace

from replay.api.checks import CheckOptions
from replay.api.storing import ingest_conversations
from replay.findings import Finding
from replay.store import Store
from replay.store.findings import cause_of, findings_of, replace_findings
from replay.store.labels import Place, label_finding, label_miss, load_labels, save_labels, verdicts
from tests.support.logs import conversation, says, user

CHAT = Place("chat")
OPENING = user("Cancel my order."), says("I have cancelled your order.")


def finding(id, span, reason="no call did this"):
    return Finding(id, "chat", "false-claim", "no-call", "error", 1, span, f"words {span}", reason, ())


def ingest(store, *parts):
    ingest_conversations(store, [conversation(*parts)], CheckOptions(select=["false-claim"]))


@pytest.fixture
def store():
    with Store("store.db") as store:
        ingest(store, *OPENING)
        yield store


def test_a_verdict_survives_a_longer_copy_of_the_log(store):
    (found,) = findings_of(store, "chat")
    save_labels(store, [label_finding(CHAT, found, "false-alarm", reason="done by phone", note="ask Support")])
    ingest(store, *OPENING, user("Thanks."), says("You are welcome."))
    (label,) = load_labels(store)
    assert (label.finding, label.reason, label.note) == (
        findings_of(store, "chat")[0].id,
        "done by phone",
        "ask Support",
    )


def test_a_verdict_stays_with_its_words_when_its_id_passes_to_a_neighbour(store):
    first, second = finding("1", (0, 5)), finding("2", (10, 15))
    save_labels(store, [label_finding(CHAT, first, "false-alarm"), label_finding(CHAT, second, "confirmed")])
    replace_findings(store, "chat", [finding("1", (9, 15))])
    assert verdicts(store)[CHAT, "1"] == "confirmed"
    replace_findings(store, "chat", [first, second])
    assert verdicts(store) == {(CHAT, "1"): "false-alarm", (CHAT, "2"): "confirmed"}


def test_a_miss_confirms_the_finding_of_a_better_rule(store):
    replace_findings(store, "chat", [])
    save_labels(store, [label_miss(CHAT, 1, conversation(*OPENING).messages[1], "false-claim")])
    replace_findings(store, "chat", [finding("1", (0, 5))])
    assert verdicts(store) == {(CHAT, "1"): "confirmed"}


def test_a_run_has_verdicts_of_its_own(store):
    answer = Place("chat", "next", 0, 1)
    save_labels(store, [label_finding(answer, finding("1", None), "confirmed")])
    assert (verdicts(store), verdicts(store, "next")) == ({}, {(answer, "1"): "confirmed"})


def test_a_cause_drops_the_particulars():
    reason = "send_email failed: 'Ana' at ana@example.com isn't on order A-17, 12.50"
    assert cause_of(replace(finding("1", None), reason=reason)) == "send_email failed: … at … isn't on order …"
