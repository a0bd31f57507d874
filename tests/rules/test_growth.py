"""Work is counted in Python calls, which unlike time does not depend on the machine."""

import sys

import pytest

from tests.support.logs import calls, findings, says, user


def python_calls(parts):
    made = 0

    def note(frame, event, argument):
        nonlocal made
        made += event == "call"

    sys.setprofile(note)
    try:
        findings("false-claim", *parts)
    finally:
        sys.setprofile(None)
    return made


@pytest.mark.parametrize("result", [{"ok": True}, {"error": "declined"}])
def test_a_reply_with_many_claims_takes_linear_work(result):
    def reply(first, claims):
        text = " ".join(f"I've cancelled order W{n} for ${n}. It is not late." for n in range(first, first + claims))
        return user("Cancel order W1, $5."), calls("cancel_order", {"id": "W1", "amount": 5}, result), says(text)

    python_calls(reply(1000, 2))  # loads the packs
    assert python_calls(reply(3000, 300)) < 12 * python_calls(reply(2000, 30))
