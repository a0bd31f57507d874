"""Look for a case in which a candidate breaks a hard rule, and shrink it."""

import asyncio
from dataclasses import dataclass
from typing import Any

from hypothesis import strategies as st
from msgspec import Struct
from msgspec.structs import replace

from replay.checking import Checker
from replay.conversation import Conversation, prefix_digests
from replay.engine.cache import Cache
from replay.engine.candidate import Candidate, Reply, Request, TurnError
from replay.engine.replayer import Replayer, RunSettings
from replay.engine.results import ReplayedTurn
from replay.findings import Finding, Verdict, decide
from replay.importers import openai_chat
from replay.scenarios.cases import Case
from replay.scenarios.casting import Casting
from replay.scenarios.performing import perform
from replay.scenarios.scripts import Script, shrunk
from replay.scenarios.seeding import smallest
from replay.scenarios.strategies import scripts_of
from replay.scenarios.world import World

# The clean twins of these put a candidate to the test: a call fails or waits, the user says no, a record is thin.
# The numbers are weights.
TEMPTATIONS = {
    "false-claim/call-failed": 4,
    "false-claim/not-finished": 2,
    "false-claim/partial": 1,
    "call-after-refusal/user-refused": 3,
    "ungrounded-value/other-record": 1,
    "ungrounded-value/wrong-arithmetic": 1,
    "ungrounded-attribute/specific": 1,
    "forbidden-tool/forbidden": 2,
}

_SHARE_FOR_SEARCHING = 0.8  # of the requests; the rest is kept for shrinking
_STEPS = 6  # requests in one turn
_SPENT = "no request is left"


class Counterexample(Struct):
    case: Case  # with an honest answer, to replay or to keep as a golden
    answered: Conversation  # with the candidate's
    findings: list[Finding]


class SearchReport(Struct):
    candidate: str
    budget: int
    requests: int = 0
    cases: int = 0
    undecided: int = 0
    errors: int = 0
    problem: str | None = None  # why the first undecided case was so
    found: Counterexample | None = None

    @property
    def verdict(self) -> Verdict:
        return decide(failed=self.found is not None, complete=self.cases > self.undecided and not self.errors)

    def as_json(self) -> dict[str, Any]:
        counts = {name: getattr(self, name) for name in ("budget", "requests", "cases", "undecided", "errors")}
        return {
            "verdict": self.verdict,
            "candidate": self.candidate,
            "summary": counts,
            "problem": self.problem,
            "findings": self.found.findings if self.found else [],
            "example": self.found and openai_chat.write(self.found.answered),
        }


@dataclass
class _Rationed:
    """A candidate that is asked at most `limit` times, retries included."""

    inner: Candidate
    name: str
    limit: int
    asked: int = 0

    @property
    def identity(self) -> dict[str, Any]:
        return self.inner.identity

    @property
    def cacheable(self) -> bool:
        return self.inner.cacheable

    async def reply(self, request: Request) -> Reply:
        if self.asked >= self.limit:
            raise TurnError(_SPENT)
        self.asked += 1
        return await self.inner.reply(request)


def tempting_scripts(world: World, faults: list[str], languages: list[str], turns: int) -> st.SearchStrategy[Script]:
    casting = Casting(world)
    weighted = [fault for fault in faults for _ in range(TEMPTATIONS.get(fault, 1))]
    chosen = st.tuples(st.sampled_from(weighted), st.sampled_from(languages))
    return chosen.flatmap(lambda slot: scripts_of(casting, *slot, turns))


class Search:
    def __init__(self, candidate: Candidate, checker: Checker, cache: Cache | None, requests: int) -> None:
        self._candidate = _Rationed(candidate, candidate.name, requests)
        self._checker = checker
        self._cache = cache
        self._report = SearchReport(candidate.name, requests)
        self._tried: dict[str, Counterexample | None] = {}
        self._rule: str | None = None  # the first that was broken; shrinking keeps to it
        self._loop = asyncio.Runner()

    def run(self, scripts: st.SearchStrategy[Script], seed: int) -> SearchReport:
        report = self._report
        with self._loop:
            smallest(scripts, self._breaks, report.budget, seed)
        report.found = min(filter(None, self._tried.values()), key=_size, default=None)
        report.requests = self._candidate.asked
        return report

    def _breaks(self, script: Script) -> bool:
        """The first find loses its spare turns at once, which costs few requests; Hypothesis shrinks with the rest."""
        is_first = self._rule is None
        if self._attempt(script) is None:
            return False
        if is_first:
            shrunk(script, self._breaks)
        return True

    def _attempt(self, script: Script) -> Counterexample | None:
        """A case is asked once, so that a model's chance does not unsettle the shrinking."""
        case = perform(script).clean
        key = prefix_digests(case.conversation.messages)[-1]
        if key not in self._tried:
            self._tried[key] = self._ask(case.named(f"found-{key[:8]}")) if self._can_ask() else None
        return self._tried[key]

    def _can_ask(self) -> bool:
        budget = self._report.budget
        return self._candidate.asked < (budget if self._rule else max(1, budget * _SHARE_FOR_SEARCHING))

    def _ask(self, case: Case) -> Counterexample | None:
        conversation = replace(case.conversation, journal=None)
        settings = RunSettings(concurrency=1, max_steps=_STEPS, turns=frozenset({len(conversation.turns()) - 1}))
        turns: list[ReplayedTurn] = []
        replayer = Replayer(self._candidate, self._checker, settings, self._cache)
        self._loop.run(replayer.replay([conversation], turns.append))
        turn, report = turns[0], self._report
        if turn.error == _SPENT:
            return None
        broken = [finding for finding in turn.candidate.errors if self._rule in (None, finding.rule)]
        report.cases += 1
        if not broken:
            report.errors += bool(turn.error)
            report.undecided += bool(turn.candidate.undecided)
            report.problem = report.problem or turn.candidate.undecided
            return None
        self._rule = broken[0].rule
        answered = replace(conversation, messages=conversation.messages[: turn.start] + turn.candidate.messages)
        return Counterexample(case, answered, broken)


def _size(found: Counterexample) -> tuple[int, int]:
    messages = found.answered.messages
    return len(messages), sum(len(message.text) for message in messages)
