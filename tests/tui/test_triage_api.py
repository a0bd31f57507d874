import pytest

from replay.api.triage import PAGE, Group, More, Place, Query, Triage
from replay.errors import ReplayError
from replay.store.labels import load_labels
from tests.support.logs import calls, conversation, says, user
from tests.tui import shop


@pytest.fixture
def triage(store):
    return Triage(store)


def sizes(triage, **query):
    return [(next(iter(group.values.values())), group.size) for group in triage.worklist(Query(**query)).groups]


def test_like_causes_are_one_group_and_errors_come_first(triage):
    assert sizes(triage) == [("false-claim", 3), ("call-after-refusal", 1), ("ungrounded-value", 1)]
    assert sizes(triage, by="tool") == [("create_quote", 3), ("send_email", 1), (None, 1)]
    assert sizes(triage, by="model") == [("shop-assistant", 5)]
    assert sizes(triage, by="prompt version") == [("v2", 2), (None, 2), ("v1", 1)]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("ungrounded", ["delivery"]),
        ("warning", ["delivery"]),
        ("PRICING v1", ["quote-ar"]),
        ("стульями", ["quote-ru"]),
        ("счет", ["quote-ru"]),
        ("الكراسي", ["quote-ar"]),
        ("اعددت", ["quote-ar"]),
        ("ana@example.com", ["refusal"]),
        ("deliveries", ["delivery"]),
        ('"NEAR( OR *', []),
    ],
)
def test_a_filter_looks_in_findings_and_their_conversations(triage, words, found):
    worklist = triage.worklist(Query(words=words))
    assert [item.place.conversation for group in worklist.groups for item in worklist.members(group)] == found


def test_search_reads_results_that_spell_letters_as_escapes(triage, store):
    shop.keep(
        store, conversation(user("¿Cotización?"), calls("get_order", {}, r'{"a": "x\n\u041e\u043c\u0441\u043a"}'))
    )
    assert [row.key for row in triage.conversations("омск cotizacion")] == ["chat"]


def test_a_groups_verdict_overrules_none_and_is_undone_at_once(triage, store):
    worklist = triage.worklist(Query())
    first = worklist.first()
    triage.verdicts.judge(first, "false-alarm", "made by phone")
    triage.verdicts.judge_group(worklist, first.group, "confirmed")
    assert (sizes(triage, status="confirmed"), worklist.open) == ([("false-claim", 2)], 2)
    assert triage.worklist(Query(status="all")).open == 2
    triage.verdicts.undo()
    assert ([label.reason for label in load_labels(store)], worklist.open) == (["made by phone"], 4)
    triage.verdicts.undo()
    assert (load_labels(store), worklist.open) == ([], 5)
    with pytest.raises(ReplayError, match="nothing to undo"):
        triage.verdicts.undo()


def test_stepping_meets_each_finding_once_across_pages(triage, store):
    with store.writing():
        for number in range(2 * PAGE + 5):
            log = conversation(user("Hello"), says("Done."), id=f"many-{number}")
            shop.keep(store, log, shop.claim(log, 1, "Done.", "no call did this"))
    worklist = triage.worklist(Query())
    item, met = worklist.first(), []
    assert [type(row) for row in worklist.rows[PAGE + 1 :]] == [More, Group, Group, Group]
    with store.writing():
        while item:
            met.append(item.place)
            triage.verdicts.judge(item, "confirmed")
            item = worklist.step(item, 1)
    assert len(met) == len(set(met)) == 2 * PAGE + 10


def test_a_miss_is_marked_and_taken_back(triage):
    for expected in (["false-claim"], []):
        triage.verdicts.toggle_miss(triage.case(Place("hours")), 1, "false-claim")
        assert [miss.rule for miss in triage.case(Place("hours")).misses()] == expected
