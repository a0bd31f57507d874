"""The sentences that the Markdown and the HTML share."""

from collections.abc import Iterator
from datetime import datetime

from replay.postmortem.incident import Postmortem
from replay.postmortem.radius import Radius
from replay.postmortem.trend import Onset
from replay.text import count


def when(time: datetime | None) -> str:
    return time.strftime("%Y-%m-%d %H:%M") if time else "no time in the log"


def title(report: Postmortem) -> str:
    scope = report.radius.scope
    return f"{scope.rule} ({scope.kind})" if scope.kind else scope.rule


def place(report: Postmortem) -> str:
    finding = report.finding
    time = f", {when(report.time)} UTC" if report.time else ""
    return f"{finding.conversation}, message {finding.message}{time} · {report.version} · finding {finding.id}"


def claim_label(report: Postmortem) -> str:
    if report.version.run:
        return "The candidate said" if report.finding.span else "The candidate did"
    return "The user was told" if report.finding.span else "The assistant did"


def points_at(report: Postmortem) -> str:
    parties = dict.fromkeys(f"the {sign.party}" for sign in report.signs if sign.weight == "at fault")
    return " and ".join(parties) or "no one party"


def reach(report: Postmortem) -> str:
    radius, noun = report.radius, "replayed conversation" if report.version.run else "stored conversation"
    scope, affected = radius.scope, radius.affected
    alike = ", ".join(filter(None, (scope.rule, scope.kind, scope.tool)))
    bounds = (("from", scope.since), ("before", scope.until))
    window = "".join(f" {word} {when(time)}" for word, time in bounds if time)
    share = f" ({affected.value:.1%}; 95% interval {affected.low:.1%} to {affected.high:.1%})" if affected.total else ""
    return (
        f"{count(radius.findings, 'like finding')} ({alike}) in {affected.count:,} of"
        f" {count(affected.total, noun)}{window}{share}."
    )


def began(report: Postmortem) -> str:
    if report.radius.recorded:
        new = report.radius.affected.count - report.radius.inherited
        return (
            f"with this run{f', in {new:,} of them' if report.radius.inherited else ''}" if new else "before this run"
        )
    if (onset := report.radius.onset) is None:
        return "unknown"
    if onset.previous is None:
        return "at or before the oldest version"
    return f"{'with' if onset.is_clear else 'perhaps with'} {_change(onset)}"


def onset_story(report: Postmortem) -> str:
    if recorded := report.radius.recorded:
        share = f"{recorded.count or 'none'} of {count(recorded.total, 'conversation')}"
        shared = f", {report.radius.inherited or 'none'} of them affected in this run" if recorded.count else ""
        return f"The recorded answers to the same turns have a like finding in {share}{shared}."
    if report.version.run:
        return "The recorded answers were not put to the same test, so they may have this fault too."
    if (onset := report.radius.onset) is None:
        return "No affected conversation has a time, so the log cannot tell when this began."
    if onset.previous is None:
        return f"It is already there under {onset.version}, the oldest version in the store, so it may be older still."
    counts = (
        f"It was first seen on {when(onset.first_seen)} under {onset.version}, which first ran on"
        f" {when(onset.introduced)}. None of the {count(onset.before.total, 'conversation')} before that is affected;"
        f" {onset.since.count:,} of that version's {onset.since.total:,} are."
    )
    if onset.older_affected:
        return f"{counts} Older versions show it later too ({onset.older_affected:,}), so the cause may lie elsewhere."
    if onset.undated_affected:
        undated = count(onset.undated_affected, "conversation")
        return f"{counts} Other versions show it in {undated} with no time, so it may be older."
    chance = "below 0.001" if onset.chance < 0.001 else f"= {onset.chance:.3f}"
    reading = (
        "Other things may have changed at the same time." if onset.is_clear else "That is too few to rule out chance."
    )
    return f"{counts} One-sided Fisher's exact test: p {chance}. {reading}"


def prompt_note(report: Postmortem) -> str:
    return "The run changed the system prompt" if report.version.run else "The system prompt changed with it"


def left_out(radius: Radius) -> Iterator[str]:
    if (unlisted := radius.affected.count - len(radius.cases)) > 0:
        yield f"The earliest are listed; there are {unlisted:,} more."
    if radius.others:
        kinds = ", ".join(f"{number:,} {kind}" for kind, number in radius.others.items())
        yield f"Not counted: other {radius.scope.rule} findings ({kinds})."
    if radius.false_alarms:
        yield f"Not counted: {count(radius.false_alarms, 'finding')} marked as a false alarm."
    if radius.unjudged:
        yield f"Not counted: {count(radius.unjudged, 'conversation')} that the rules could not judge."
    if radius.undated:
        yield f"Not in the chart or any time range: {count(radius.undated, 'conversation')} with no time."


def excerpt_note(report: Postmortem) -> str:
    size = f"{report.excerpt_messages:,} of {count(report.all_messages, 'message')}"
    if report.reproduced:
        return f"{size}. Checked on their own, they give the same finding."
    if report.version.run:
        return f"{size}: the stored evidence. Checked outside the run, they do not give this finding."
    return f"{size}: the stored evidence. Today's rules and contract no longer raise this finding."


def golden_note(report: Postmortem) -> str:
    if report.golden is None:
        return "No golden could be made from this finding; the last command above says why."
    if report.golden.catches:
        return "This answer fails the golden, so replay test fails any model or prompt that answers alike."
    return "This golden replays the turn, but this answer raises no error in it: it would not have caught this."


def privacy_note(report: Postmortem) -> str:
    if report.pseudonymised:
        return "Emails, phones, cards, secrets and known names are pseudonyms. Other details in free text are not."
    return "This report is not pseudonymised."


def _change(onset: Onset) -> str:
    same_model = onset.previous is not None and onset.previous.model == onset.version.model
    return f"{f'prompt {onset.version.prompt}' if same_model else onset.version}, on {onset.introduced:%Y-%m-%d}"
