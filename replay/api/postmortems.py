"""Write an incident report about a finding, a conversation, or a rule in a time range."""

from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from replay.api.targets import resolve
from replay.checking import Checker
from replay.contract import Contract, load_contract
from replay.errors import ReplayError
from replay.findings import Finding
from replay.postmortem.incident import Postmortem, investigate
from replay.postmortem.runs import survey_run
from replay.postmortem.survey import Scope, Survey, moment, survey
from replay.reports.postmortem import format_of, render
from replay.rules import rule_names
from replay.saving import write_text
from replay.store import Store
from replay.triage.cases import Case, recorded_case
from replay.triage.replayed import Replayed

Like = Literal["rule", "kind", "tool"]


def save_postmortem(report: Postmortem, path: Path) -> Path:
    """Markdown, HTML or JSON, by the suffix of `path`."""
    write_text(path, render(report, format_of(path)))
    return path


def postmortem(
    store: Store,
    subject: str,
    *,
    run: str | None = None,
    since: str | None = None,
    until: str | None = None,
    like: Like = "kind",
    contract: Contract | None = None,
    pseudonymise: bool = True,
) -> Postmortem:
    """`subject` is a finding's id, a conversation's key or a rule's name. The last two are told by their first error.

    `since` and `until` are ISO 8601; a day given as `until` is included. `like` says what other findings must share
    with a finding to count in its blast radius: the rule, also the kind, or also the tool. With `run`, the subject is
    looked for among that run's answers.
    """
    contract = contract or load_contract()
    scope = Scope(rule=subject, since=_bound(since), until=_bound(until, through_day=True))
    replayed = Replayed(store, run) if run else None
    if subject not in {*rule_names(contract), *(replayed.advised_rules if replayed else ())}:
        case, finding = resolve(store, subject, run)
        return postmortem_of(
            store, case, finding, within=scope, like=like, contract=contract, pseudonymise=pseudonymise
        )
    surveyed = _survey(store, run, scope)
    found = [finding for seen in surveyed.observed if scope.holds(seen.time) for finding in seen.findings]
    where = f"run {run}" if run else store.path
    finding = _worst(found, f"{where} holds no {subject} finding{' in that range' * bool(since or until)}")
    case, finding = (replayed and replayed.worst(rule=subject)) or (recorded_case(store, finding.conversation), finding)
    return investigate(store, case, finding, scope, surveyed, Checker(contract), pseudonymise=pseudonymise)


def postmortem_of(
    store: Store,
    case: Case,
    finding: Finding | None,
    *,
    contract: Contract,
    within: Scope | None = None,
    like: Like = "kind",
    pseudonymise: bool = True,
) -> Postmortem:
    """Of the finding, or else of the case's first error. `within` gives the time range."""
    finding = finding or _worst(case.standing(), f"{case.place.conversation} has no finding")
    kind, tool = finding.kind if like != "rule" else None, finding.tool if like == "tool" else None
    scope = replace(within or Scope(rule=finding.rule), rule=finding.rule, kind=kind, tool=tool)
    surveyed = _survey(store, case.place.run, scope)
    return investigate(store, case, finding, scope, surveyed, Checker(contract), pseudonymise=pseudonymise)


def _survey(store: Store, run: str | None, scope: Scope) -> Survey:
    if run and (scope.since or scope.until):
        raise ReplayError(f"a time range is for recordings, and this is about run {run}")
    return survey_run(store, run, scope) if run else survey(store, scope)


def _worst(findings: list[Finding], otherwise: str) -> Finding:
    if not findings:
        raise ReplayError(f"{otherwise}, so there is nothing to report")
    return min(findings, key=lambda finding: finding.severity != "error")


def _bound(text: str | None, *, through_day: bool = False) -> datetime | None:
    if text is None:
        return None
    if (time := moment(text)) is None:
        raise ReplayError(f"{text!r} is not a time; write it as 2026-11-10 or 2026-11-10T14:30")
    return time + timedelta(days=through_day and len(text) <= len("2026-11-10"))
