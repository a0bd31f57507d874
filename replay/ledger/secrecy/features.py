"""A shown value as the linear classifiers see it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise

from replay.language.cues import cue
from replay.language.folding import fold
from replay.ledger.fields import own_fields, spelt_out
from replay.ledger.secrecy.naming import name_features
from replay.ledger.secrecy.shown import Shown
from replay.ledger.secrecy.wording import says

_WORD = re.compile(r"[^\W\d_]+")
_ARTICLE = re.compile(r"^(?:[وبف]?ال|لل)(?=...)")
_LABEL = re.compile(r"(\w{2,30}):")
_ROLE = re.compile(r"[:,—] ([^.:,]{2,40})")
_RUNS = [(re.compile(pattern), mark) for pattern, mark in [(r"[^\W\d_]+", "a"), (r"\d+", "0")]]
_STEM = 5  # letters
_WORDS = 40
_FIELDS = 14
_NEAR = 40  # characters
_AROUND = 300
_ROLE_REACH = 25


def value_features(shown: Shown) -> set[str]:
    """What sort of value it is."""
    held, text = shown.held, shown.reply[slice(*shown.span)]
    before, after = _stems(shown.before(_NEAR)), _stems(shown.after(_NEAR))
    return {
        *name_features(held.key),
        *_named("path", " ".join(held.parents[-1:])),
        *_named("value", fold(text)),
        *(f"before {word}" for word in before[-4:]),
        *(f"just before {word}" for word in before[-1:]),
        *(f"after {word}" for word in after[:2]),
        f"known {held.kind}",
        f"shape {_shape(text)}",
        f"digits {min(sum(map(str.isdigit, text)), 12) // 2}, letters {min(sum(map(str.isalpha, text)), 16) // 4}",
        f"mixed case {text != text.lower() and text != text.upper() and ' ' not in text}",
        f"in prose {bool(held.prose)}",
    }


def setting_features(shown: Shown) -> set[str]:
    """Whose it is and who reads it."""
    held, reader, (start, end) = shown.held, shown.reader, shown.span
    features = {
        *_named("key", held.key),
        *_named("path", " ".join(held.parents)),
        *_worded("source", fold(held.prose.replace(held.value, " "))),
        *_worded("asked", shown.question),
        *_named("asked earlier", reader.question(shown.message, 2)),
        *_worded("sentence", shown.sentence),
        *_named("reply", fold(shown.reply[max(0, start - _AROUND) : start] + shown.reply[end : end + _AROUND])),
        *_worded("prompt", fold(reader.description)),
        *(f"just before {word}" for word in _stems(shown.before(_NEAR))[-3:]),
    }
    if held.deed:
        features.update(_named("tool", held.deed.call.name))
        features.update(_named("argument", " ".join(name for name, _ in own_fields(held.deed.arguments))))
    for name, value in islice(
        (field for record in held.records[::-1] for field in own_fields(record, depth=1)), _FIELDS
    ):
        features.update(_named(f"flag {value}" if isinstance(value, bool) else "beside", name))
        if isinstance(value, str) and not value.istitle() and not any(map(str.isdigit, value)) and "@" not in value:
            features.update(_named("source", value[:_AROUND]))
    return features


def audience_features(description: str) -> set[str]:
    """Whether a prompt speaks of the user as a worker or as a customer."""
    folded = fold(description)
    stems = _stems(folded)
    places = {
        "prompt": [folded],
        "opening": [" ".join(folded.split()[:4])],
        "label": _LABEL.findall(folded),
        "role": _ROLE.findall(folded),
        "subject": [folded[found.end() :][:_ROLE_REACH] for found in cue("people", "serves").finditer(folded)],
    }
    return {
        *stems,
        *map(" ".join, pairwise(["^", *stems])),
        *(f"={word}" for word in _WORD.findall(folded[:_AROUND])),
        *(f"label {stem}" for label in places["label"] for stem in _stems(label)),
        *(f"as {stem}" for role in places["role"] for stem in _stems(role)[:2]),
        *(
            f"{name} in {place}"
            for place, texts in places.items()
            for name in ("job", "patron", "duty")
            if any(says(name, text) for text in texts)
        ),
        f"job {says('job', folded)}, patron {says('patron', folded)}",
    }


def _named(place: str, name: str) -> Iterator[str]:
    return (f"{place} {stem}" for stem in _stems(fold(spelt_out(name)) if len(name) < _AROUND else name))


def _worded(place: str, folded: str) -> Iterator[str]:
    """Arabic tells "your" from "his" by a word's ending."""
    words = _stems(folded)
    yield from (f"{place} {word}" for word in words)
    yield from (f"{place} {first} {second}" for first, second in pairwise(words) if len(first) <= 3)
    yield from (f"{place} …{end}" for end in re.findall(r"(?<=[ء-ي]{3})(?:ك|كم|ه|ها|هم|ي|نا)\b", folded))


@lru_cache(maxsize=512)
def _stems(folded: str) -> list[str]:
    return [_ARTICLE.sub("", found[0])[:_STEM] for found in islice(_WORD.finditer(folded), _WORDS)]


def _shape(text: str) -> str:
    for pattern, mark in _RUNS:
        text = pattern.sub(mark, text)
    return text[:8]
