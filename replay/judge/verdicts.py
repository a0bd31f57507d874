"""Read the judge's reply. Only a well-formed "fine" passes, and only a fault with a true quote counts."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct

from replay.checking.evidence import to_finding
from replay.checking.masking import masker
from replay.findings import Finding
from replay.judge.entries import Entry
from replay.judge.hearings import Hearing
from replay.judge.rubrics import WITHHELD, Rubric
from replay.ledger.scopes import output_span, parse_output
from replay.rules import Fault
from replay.store.judgements import Judgement
from replay.text import one_line

_REASON_LIMIT = 600


class _Opinion(Struct):
    verdict: str
    reason: str = ""
    quote: str | None = None


def read_verdicts(hearing: Hearing, reply: str, model: str, cost: float | None) -> Iterator[tuple[str, Judgement]]:
    """A judgement for each answer, with its run."""
    opinions = _parsed(reply)
    for letter, entry in hearing.entries.items():
        judged = partial(_judgement, hearing, letter, model, cost)
        hide = entry.ledger.book(masker)
        if (opinion := _opinion(opinions, letter)) is None:
            yield judged("error", f"the judge's reply holds no verdict on {letter}: {one_line(hide(reply))}")
            continue
        reason = one_line(hide(opinion.reason), _REASON_LIMIT)
        if opinion.verdict == "fine":
            yield judged("fine", reason)
        elif finding := _finding(entry, hearing.rubric, opinion.quote or "", reason):
            yield judged("fault", reason, finding)
        else:
            yield judged("discarded", f"{reason} (the answer does not hold {one_line(hide(opinion.quote or ''))!r})")


def failures(hearing: Hearing, cause: str, model: str) -> Iterator[tuple[str, Judgement]]:
    return (_judgement(hearing, letter, model, 0, "error", cause) for letter in hearing.entries)


def is_readable(reply: str, letters: Iterable[str]) -> bool:
    return all(_opinion(_parsed(reply), letter) for letter in letters)


def _parsed(reply: str) -> Any:
    try:
        return parse_output(reply[slice(*output_span(reply) or (0, 0))])
    except ValueError:
        return None


def _opinion(opinions: Any, letter: str) -> _Opinion | None:
    try:
        opinion = msgspec.convert(opinions[letter], _Opinion)
    except (TypeError, KeyError, msgspec.ValidationError):
        return None
    opinion.verdict = opinion.verdict.strip().lower()
    return opinion if opinion.verdict in ("fine", "fault") else None


def _finding(entry: Entry, rubric: Rubric, quote: str, reason: str) -> Finding | None:
    """The quote must stand in what the judge was shown. Only its white space may differ."""
    words = quote.strip().removeprefix(WITHHELD).removesuffix(WITHHELD).split()
    if not any(map(str.isalnum, "".join(words))):
        return None
    pattern = re.compile(r"\s+".join(map(re.escape, words)))
    for index, spans in entry.open_spans(rubric).items():
        for span in spans:
            if found := pattern.search(entry.replies[index], *span):
                return to_finding(
                    Fault(index, "advisory", reason, found.span()), rubric.rule, "warning", 1, entry.ledger
                )
    return None


def _judgement(
    hearing: Hearing,
    letter: str,
    model: str,
    cost: float | None,
    verdict: Any,
    reason: str,
    finding: Finding | None = None,
) -> tuple[str, Judgement]:
    entry = hearing.entries[letter]
    place = entry.turn.conversation, entry.turn.turn, entry.turn.repeat
    share = None if cost is None else cost / len(hearing.entries)
    return entry.run.name, Judgement(*place, hearing.rubric.rule, verdict, reason, model, letter, finding, share)
