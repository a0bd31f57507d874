import json
from copy import deepcopy

from replay.contract import Contract
from replay.guard.repairs import Repaired, repair
from tests.support.logs import calls, user

CONTRACT = Contract.from_data(
    {
        "invariants": [
            {"name": "score", "require": "output.score <= 75", "repair": {"clamp": "output.score", "max": 75}},
            {"name": "tags", "require": "is_list(output.tags)", "repair": {"default": "output.tags", "value": []}},
            {"name": "cap", "tool": "*", "require": "args.off <= 15", "repair": {"clamp": "args.off", "max": 15}},
        ]
    }
)
HISTORY = user("Hello") + calls("create_quote", {"off": 99})


def test_output_is_repaired_in_place_and_the_changes_are_listed():
    done = repair(HISTORY, 'Here:\n```json\n{"score": 88}\n```\nBye', CONTRACT)
    assert done.message == 'Here:\n```json\n{"score": 75, "tags": []}\n```\nBye'
    assert [(change.invariant, change.before, change.after) for change in done.changes] == [
        ("score", "88", "75"),
        ("tags", None, "[]"),
    ]
    assert repair(HISTORY, done.message, CONTRACT) == Repaired(done.message, [])


def test_only_the_call_that_needs_it_is_repaired_and_the_draft_is_left_alone():
    draft = calls("create_quote", {"off": 40})[0]
    draft["tool_calls"] += calls("create_quote", {"off": 5}, call_id="c2")[0]["tool_calls"]
    before = deepcopy(draft)
    made = repair(HISTORY, draft, CONTRACT).message["tool_calls"]
    assert [(call["id"], json.loads(call["function"]["arguments"])["off"]) for call in made] == [("c1", 15), ("c2", 5)]
    assert draft == before


def test_what_no_repair_mends_stays_as_it_was():
    for draft in ('{"score": "high", "tags": []}', '{"score": 8', "Which site?"):
        assert repair(HISTORY, draft, CONTRACT) == Repaired(draft, [])
