"""Which stored conversations have a like finding, and under which model and prompt version each ran."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

import msgspec
from msgspec import Struct

from replay.compare.statistics import Rate, rate
from replay.findings import Finding
from replay.store import Store
from replay.store.labels import Judgement, Place, verdicts


@dataclass(frozen=True, kw_only=True)
class Scope:
    """Which findings are alike, and the time in which they are counted."""

    rule: str
    kind: str | None = None
    tool: str | None = None
    since: datetime | None = None
    until: datetime | None = None  # exclusive

    def holds(self, time: datetime | None) -> bool:
        if time is None:
            return self.since is None and self.until is None
        return (self.since is None or time >= self.since) and (self.until is None or time < self.until)

    def covers(self, finding: Finding) -> bool:
        return finding.rule == self.rule and self.kind in (None, finding.kind) and self.tool in (None, finding.tool)


class Version(Struct, frozen=True, gc=False, omit_defaults=True):
    model: str | None
    prompt: str | None
    run: str | None = None

    def __str__(self) -> str:
        if self.run:
            return f"run {self.run} ({self.model}{f', prompt {self.prompt}' if self.prompt else ''})"
        return f"{self.model or 'unnamed model'}, prompt {self.prompt or 'unnamed'}"


class Observed(Struct, frozen=True, gc=False):
    """A stored conversation, with its like findings."""

    key: str
    time: datetime | None
    version: Version
    findings: list[Finding]


class Cohort(Struct, frozen=True):
    version: Version
    affected: Rate
    first: datetime | None  # its first conversation, affected or not
    last: datetime | None


class Survey(Struct):
    """The whole store, since what came before the scope's time tells when the fault began."""

    observed: list[Observed]  # the oldest first, and those without a time last
    unjudged: list[datetime | None]  # the times of the conversations that the rules could not judge
    false_alarms: int
    others: Counter[str]  # the rule's findings that are not alike, by kind
    beside: list[Observed] = []  # for a run: the same turns, as recorded and in other runs

    def admits(self, finding: Finding, scope: Scope, verdict: Judgement | None) -> bool:
        """Whether a finding of the scope's rule is alike. One that is not is counted here."""
        if verdict == "false-alarm":
            self.false_alarms += scope.covers(finding)
        elif not scope.covers(finding):
            self.others[finding.kind] += 1
        return verdict != "false-alarm" and scope.covers(finding)


def survey(store: Store, scope: Scope) -> Survey:
    labels = verdicts(store)
    result = Survey([], [], 0, Counter())
    alike: dict[str, list[Finding]] = {}
    for (body,) in store.db.execute("SELECT body FROM findings WHERE rule = ? ORDER BY number", [scope.rule]):
        finding = msgspec.json.decode(body, type=Finding)
        if result.admits(finding, scope, labels.get((Place(finding.conversation), finding.id))):
            alike.setdefault(finding.conversation, []).append(finding)
    rows = store.db.execute("SELECT key, time, model, prompt_version, unchecked FROM conversations ORDER BY number")
    for key, time, model, prompt, unchecked in rows:
        if unchecked and key not in alike:
            result.unjudged.append(moment(time))
        else:
            result.observed.append(Observed(key, moment(time), Version(model, prompt), alike.get(key, [])))
    result.observed.sort(key=lambda seen: seen.time or datetime.max.replace(tzinfo=UTC))
    return result


def affected_rate(observed: list[Observed]) -> Rate:
    return rate(sum(bool(seen.findings) for seen in observed), len(observed))


def cohorts(observed: list[Observed]) -> list[Cohort]:
    """In order of first appearance."""
    groups: dict[Version, list[Observed]] = {}
    for seen in observed:
        groups.setdefault(seen.version, []).append(seen)
    return [Cohort(version, affected_rate(group), *time_span(group)) for version, group in groups.items()]


def time_span(observed: list[Observed]) -> tuple[datetime | None, datetime | None]:
    times = [seen.time for seen in observed if seen.time]
    return min(times, default=None), max(times, default=None)


def moment(time: str | None) -> datetime | None:
    """In UTC, which is also what a time without a zone is taken to be."""
    try:
        parsed = datetime.fromisoformat(str(time))
    except ValueError:
        return None
    return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
