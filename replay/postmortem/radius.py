"""The blast radius, as a postmortem shows it."""

from collections import Counter
from datetime import datetime

from msgspec import Struct

from replay.compare.statistics import Rate
from replay.compare.wording import Piece, diff_parts
from replay.engine.attempt import Attempt
from replay.language.sentences import sentences
from replay.postmortem.survey import Cohort, Scope, Survey, Version, affected_rate, cohorts, time_span
from replay.postmortem.trend import Onset, Trend, onset, trend
from replay.privacy import Pseudonymiser
from replay.store import Store
from replay.store.conversations import load_conversation
from replay.text import one_line

_LISTED = 25  # affected conversations
_CONTEXT_WORDS = 15  # on each side of a change in the prompt


class Case(Struct, frozen=True):
    conversation: str
    time: datetime | None
    version: Version
    quote: str
    reason: str


class Radius(Struct):
    scope: Scope
    findings: int
    affected: Rate  # conversations
    first_seen: datetime | None
    last_seen: datetime | None
    by_tool: list[tuple[str, str, int]]  # kind, tool, findings
    others: dict[str, int]  # the rule's other findings, by kind
    cohorts: list[Cohort]
    trend: Trend | None
    onset: Onset | None
    prompt_change: list[Piece]
    cases: list[Case]  # the earliest
    unjudged: int  # conversations
    undated: int
    false_alarms: int
    recorded: Rate | None = None  # for a run: the conversations whose recorded answers to its turns are affected
    inherited: int = 0  # how many of those the run affects too


def cited_conversations(surveyed: Survey, scope: Scope, attempt: Attempt | None) -> list[str]:
    """The keys of those that the radius quotes."""
    began = None if attempt else onset(surveyed.observed)
    affected = [seen.key for seen in surveyed.observed if seen.findings and scope.holds(seen.time)]
    return [*affected[:_LISTED], *(began.examples or () if began else ())]


def blast_radius(
    store: Store, surveyed: Survey, scope: Scope, attempt: Attempt | None, pseudonyms: Pseudonymiser | None
) -> Radius:
    """A run happened at one time, so its answers are set beside others to the same turns in place of a trend."""
    hide = pseudonyms.text if pseudonyms else str
    observed = [seen for seen in surveyed.observed if scope.holds(seen.time)]
    affected = [seen for seen in observed if seen.findings]
    tools = Counter((finding.kind, finding.tool or "") for seen in affected for finding in seen.findings)
    cases = []
    for seen in affected[:_LISTED]:
        first = pseudonyms.excerpts(seen.findings[0]) if pseudonyms else seen.findings[0]
        cases.append(Case(first.conversation, seen.time, seen.version, one_line(first.quote), one_line(first.reason)))
    began = None if attempt else onset(surveyed.observed)
    prompts = [load_conversation(store, key).system_prompt for key in (began.examples or () if began else ())]
    if attempt and attempt.run.prompt is not None:
        prompts = [attempt.recording.system_prompt, attempt.run.prompt]
    prompts = list(map(hide, prompts))
    first_seen, last_seen = (None, None) if attempt else time_span(affected)
    recorded = [seen for seen in surveyed.beside if not seen.version.run]
    return Radius(
        scope=scope,
        findings=tools.total(),
        affected=affected_rate(observed),
        first_seen=first_seen,
        last_seen=last_seen,
        by_tool=[(kind, tool, number) for (kind, tool), number in tools.most_common()],
        others=dict(surveyed.others.most_common()),
        cohorts=cohorts([*observed, *surveyed.beside]),
        trend=None if attempt else trend(observed),
        onset=began,
        prompt_change=_changes(*prompts) if len(set(prompts)) == 2 else [],
        cases=cases,
        unjudged=sum(map(scope.holds, surveyed.unjudged)),
        undated=sum(seen.time is None for seen in surveyed.observed),
        false_alarms=surveyed.false_alarms,
        recorded=affected_rate(recorded) if recorded else None,
        inherited=len({seen.key for seen in recorded if seen.findings} & {seen.key for seen in affected}),
    )


def _changes(before: str, after: str) -> list[Piece]:
    """By sentences, since a rewritten instruction cannot be read word by word."""

    def folded(words: list[str]) -> str:
        is_short = len(words) <= 2 * _CONTEXT_WORDS
        return " ".join(words if is_short else [*words[:_CONTEXT_WORDS], "…", *words[-_CONTEXT_WORDS:]])

    old, new = ([f"{prompt[start:end]} " for start, end in sentences(prompt)] for prompt in (before, after))
    return [(kind, folded(text.split()) if kind == "same" else text.strip()) for kind, text in diff_parts(old, new)]
