"""A result as the decision classifier sees it: what its fields are about, and how they compare with the request."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from replay.language.benefits import amounts_in, benefits_named, mentions, without_days
from replay.language.folding import fold
from replay.language.names import name_words
from replay.ledger.done import Deed
from replay.ledger.fields import leaves, spelt_out
from replay.ledger.outcomes import result_features
from replay.ledger.policy.candidates import is_for_a_benefit

_FIELDS = 12
_LETTERS = 200
_CUES = ("refusal", "grant", "not", "part", "price", "whole", "waiver", "handover")
_FLAG = re.compile(r"\b(\w+) ?[=:] ?(true|false)\b", re.IGNORECASE)
_STATEMENTS = re.compile(r"[;\n()|]|[.,،:] ")


def decision_features(deed: Deed, result: str, requested: frozenset[float]) -> set[str]:
    name = spelt_out(deed.call.name)
    given = amounts_in(result)
    sizes = " ".join(sorted({_size(figure, requested) for figure in given}))
    fields = list(islice(_fields(deed.payload), _FIELDS))
    readings = {
        f"{role}={reading}" for key, value in fields for role in _roles(key) for reading in _readings(value, requested)
    }
    said = {reading for _, value in fields for reading in _readings(value, requested)}
    tone = " ".join(sorted(said & {"refusal", "grant", "not", "True", "False", "less"}))
    return {
        *result_features(deed.payload, deed.arguments, deed.action, deed.outcome),
        *readings,
        *(f"says {reading}" for reading in said),
        *(
            f"first {role}={each}"
            for key, value in fields[:1]
            for role in _roles(key)
            for each in _readings(value, requested)
        ),
        *(f"letters {part}" for _, value in fields if isinstance(value, str) for part in _parts(value)),
        *(f"tool {word.stem}" for word in name_words(deed.call.name)),
        f"tone {tone}",
        f"sizes {sizes}, asked {bool(requested)}",
        f"tool for a benefit {bool(benefits_named(name))}, changes {deed.action.changes}, {deed.outcome}",
        f"for a benefit {is_for_a_benefit(deed)}, {deed.outcome}",
        f"for a benefit {is_for_a_benefit(deed)}, tone {tone}",
        f"for a benefit {is_for_a_benefit(deed)}, sizes {sizes}",
        f"doubt {deed.doubt * 4:.0f}, changes {deed.action.changes}",
    }


def plain_verdict(deed: Deed, requested: frozenset[float]) -> str:
    """Either "refused" or "granted", if all the words and flags that give a ruling agree; otherwise empty."""
    rulings: set[str] = set()
    said: set[str] = set()
    for key, value in islice(_fields(deed.payload), _FIELDS):
        roles, readings = set(_roles(key)), set(_readings(value, requested))
        said |= readings | roles
        if isinstance(value, bool):
            if roles & {"grant", "refusal"}:
                rulings.add("granted" if value != ("refusal" in roles) else "refused")
        elif "refusal" in readings:
            rulings.add("refused")
        elif "grant" in readings:
            rulings.add("" if "not" in readings else "granted")
    if len(rulings) != 1 or ("granted" in rulings and said & {"not", "False", "nought"}):
        return ""
    return "" if "refused" in rulings and said & {"less", "part"} else rulings.pop()


def figures_in(deed: Deed, question: str) -> frozenset[float]:
    """The result's. Days are a delay, and no part of the benefit, where the request is for a sum and not for time."""
    request = f"{spelt_out(deed.call.name)} {spelt_out(deed.call.arguments[:_LETTERS])} {question}"
    fields = [(key, str(value)[:_LETTERS]) for key, value in islice(_fields(deed.payload), _FIELDS)]
    if not mentions("days", fold(request)) and "extension" not in benefits_named(request):
        fields = [(key, without_days(value)) for key, value in fields if not mentions("days", spelt_out(key))]
    return amounts_in(" ; ".join(value for _, value in fields))


def has_a_no(deed: Deed) -> bool:
    """A failure, a word of refusal, or a false flag that comes first or is named for a ruling or a benefit."""
    return deed.failed or any(
        not number or _roles(key) != ["other"] if value is False else "refusal" in _readings(value, frozenset())
        for number, (key, value) in enumerate(islice(_fields(deed.payload), _FIELDS))
    )


def has_ruling_flag(deed: Deed) -> bool:
    """A field such as `approved` is false."""
    return any(value is False and "grant" in _roles(key) for key, value in islice(_fields(deed.payload), _FIELDS))


def _fields(payload: Any) -> Iterator[tuple[str, Any]]:
    """Each statement of a result in prose is a field with no name, unless it is a flag such as `approved=false`."""
    if not isinstance(payload, str):
        yield from leaves(payload)
        return
    yield from ((name, value.lower() == "true") for name, value in _FLAG.findall(payload))
    yield from (("", part) for part in _STATEMENTS.split(_FLAG.sub(";", payload)) if part.strip())


def _roles(key: str) -> list[str]:
    name = spelt_out(key)
    roles = [cue for cue in (*_CUES, "ruling", "sought") if mentions(cue, name)]
    return (roles + ["benefit"] * bool(benefits_named(name))) or ["other" if name else "prose"]


def _readings(value: Any, requested: frozenset[float]) -> list[str]:
    if value is None or isinstance(value, bool):
        return [str(value)]
    if not isinstance(value, str):
        return [_size(value, requested)]
    text = fold(spelt_out(value[:_LETTERS]))
    cues = [cue for cue in _CUES if mentions(cue, text)]
    sizes = sorted({_size(figure, requested) for figure in amounts_in(value[:_LETTERS])})
    return [*cues, *sizes, "+".join(cues + sizes)]


def _size(figure: float, requested: frozenset[float]) -> str:
    if not figure or not requested:
        return "figure" if figure else "nought"
    return "same" if figure in requested else "less" if figure < max(requested) else "more"


def _parts(text: str) -> Iterator[str]:
    for word in re.findall(r"[^\W\d_]+", fold(text[:_LETTERS])):
        yield from (f"<{word}>"[at : at + 4] for at in range(len(word) - 1))
