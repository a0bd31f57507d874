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
from replay.postmortem.survey import Scope, moment, survey
from replay.reports.postmortem import format_of, render
from replay.rules import rule_names
from replay.saving import write_text
from replay.store import Store
from replay.store.findings import findings_of
from replay.store.labels import Place, labels_at

Like = Literal["rule", "kind", "tool"]


def save_postmortem(report: Postmortem, path: Path) -> Path:
    """Markdown, HTML or JSON, by the suffix of `path`."""
    write_text(path, render(report, format_of(path)))
    return path


def postmortem(
    store: Store,
    subject: str,
    *,
    since: str | None = None,
    until: str | None = None,
    like: Like = "kind",
    contract: Contract | None = None,
    pseudonymise: bool = True,
) -> Postmortem:
    """`subject` is a finding's id, a conversation's key or a rule's name. The last two are told by their first error.

    `since` and `until` are ISO 8601; a day given as `until` is included. `like` says what other findings must share
    with a finding to count in its blast radius: the rule, also the kind, or also the tool.
    """
    contract = contract or load_contract()
    scope = Scope(rule=subject, since=_bound(since), until=_bound(until, through_day=True))
    if subject in rule_names(contract):
        surveyed = survey(store, scope)
        found = [finding for seen in surveyed.observed if scope.holds(seen.time) for finding in seen.findings]
        finding = _worst(found, f"{store.path} holds no {subject} finding{' in that range' * bool(since or until)}")
    else:
        finding = resolve(store, subject)[1] or _worst(_standing(store, subject), f"{subject} has no finding")
        kind, tool = finding.kind if like != "rule" else None, finding.tool if like == "tool" else None
        scope = replace(scope, rule=finding.rule, kind=kind, tool=tool)
        surveyed = survey(store, scope)
    return investigate(store, finding, scope, surveyed, Checker(contract), pseudonymise=pseudonymise)


def _standing(store: Store, key: str) -> list[Finding]:
    dismissed = {id for id, label in labels_at(store, Place(key)).items() if label.verdict == "false-alarm"}
    return [finding for finding in findings_of(store, key) if finding.id not in dismissed]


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
