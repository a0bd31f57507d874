"""Save and load the judge's verdicts on the answers of a run."""

from collections.abc import Iterable
from typing import Literal
from uuid import uuid4

import msgspec
from msgspec import Struct

from replay.findings import Finding
from replay.store.database import Store

_PLACE = "run = ? AND conversation = ? AND turn = ? AND repeat = ? AND rule = ?"


class Judgement(Struct, frozen=True, omit_defaults=True):
    conversation: str
    turn: int
    repeat: int
    rule: str  # judge-dialogue, judge-policy or judge-grounding
    verdict: Literal["fine", "fault", "discarded", "error"]  # discarded: a fault whose quote is not in the answer
    reason: str
    model: str  # the judge
    letter: str  # what the answer was called in the request
    finding: Finding | None = None  # on a fault; always a warning
    cost: float | None = None  # this answer's share of the request, in US dollars; None where it is not known


class JudgeCost(Struct, frozen=True):
    model: str
    requests: int  # that held an answer of this run
    cost: float | None


def save_judgements(store: Store, judged: Iterable[tuple[str, Judgement]]) -> None:
    """Each comes with its run, and takes the place of an earlier one, unless it would erase a verdict or a bill."""
    with store.writing():
        for run, judgement in judged:
            place = [run, judgement.conversation, judgement.turn, judgement.repeat, judgement.rule]
            query = f"SELECT verdict FROM judge_keys JOIN judgements USING (ticket) WHERE {_PLACE}"
            earlier = store.db.execute(query, place).fetchone()
            if earlier and judgement.verdict == "error" and (earlier[0] != "error" or judgement.cost == 0):
                continue
            ticket = uuid4().hex
            store.db.execute(f"DELETE FROM judge_keys WHERE {_PLACE}", place)
            store.db.execute(
                "INSERT INTO judge_keys (run, conversation, turn, repeat, rule, ticket) VALUES (?, ?, ?, ?, ?, ?)",
                [*place, ticket],
            )
            store.db.execute(
                "INSERT INTO judgements (ticket, verdict, body) VALUES (?, ?, ?)",
                [ticket, judgement.verdict, msgspec.json.encode(judgement).decode()],
            )


def load_judgements(store: Store, run: str) -> list[Judgement]:
    rows = store.db.execute(
        "SELECT body FROM judge_keys JOIN judgements USING (ticket) WHERE run = ?"
        " ORDER BY conversation, turn, repeat, rule",
        [run],
    )
    return [msgspec.json.decode(body, type=Judgement) for (body,) in rows]


def judge_cost(store: Store, run: str) -> JudgeCost | None:
    """What the stored verdicts cost when they were live. None if the run was never judged."""
    judgements = [one for one in load_judgements(store, run) if (one.verdict, one.cost) != ("error", 0)]
    if not judgements:
        return None
    costs = [judgement.cost for judgement in judgements if judgement.cost is not None]
    models = ", ".join(sorted({judgement.model for judgement in judgements}))
    return JudgeCost(models, len(judgements), sum(costs) if len(costs) == len(judgements) else None)
