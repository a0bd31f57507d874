import pytest

from replay.ledger.facts.records import read_data
from tests.support.logs import calls, findings, says, user


@pytest.mark.parametrize(
    "result",
    [
        '<van name="Sprint" daily="49"/><van name="Hauler" daily="85"/>',
        "<r><van><name>Sprint</name><daily>49</daily></van><van><name>Hauler</name><daily>85</daily></van></r>",
        "Sprint: 49\nHauler: 85",
        "name,daily,seats\r\nSprint,49,300\r\nHauler,85,200\r\n",
    ],
)
def test_records_are_told_apart(result):
    def kinds(answer):
        found = findings("ungrounded-value", user("Vans?"), calls("get_prices", {}, result), says(answer))
        return [finding.kind for finding in found]

    assert kinds("The Hauler is $49.") == ["other-record"]
    assert kinds("The Hauler is $85.") == []


@pytest.mark.parametrize(
    "text",
    ["<van", "<b>Sprint</b> is $49", '<!DOCTYPE a [<!ENTITY x "y">]><a b="&x;"/>', "Sprint: 49\nSprint: 85", "a: 1\nb"],
)
def test_anything_else_stays_text(text):
    assert read_data(text) == text


def test_a_time_names_a_departure():
    sailings = calls("get_sailings", {}, [{"dep": "07:25", "eur": 42}, {"dep": "10:00", "eur": 79}])

    def severities(answer):
        return [finding.severity for finding in findings("ungrounded-value", user("Ferries?"), sailings, says(answer))]

    assert severities("The 7:25 is €79.") == ["warning"]
    assert severities("The 7:25 is €42 and the 10:00 is €79.") == []
