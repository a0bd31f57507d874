"""How full each field is among the active items, in each language."""

from collections import Counter, defaultdict
from typing import Literal

from replay.audit.items import Catalogue, Item, field_key, language_in
from replay.audit.results import FieldFill, Fill
from replay.language.identify import language_of
from replay.ledger.rows import Path, State, state_of

_Origin = Literal["column", "keys", "text"]
_RANKS: dict[State, int] = {"not_in_source": 0, "not_applicable": 1, "absent": 2, "known": 3}
_UNKNOWN = "unknown"


def fill_rates(catalogue: Catalogue) -> tuple[list[FieldFill], _Origin | None]:
    """Keys that differ only in case or separators are one field. Also says where the languages were read."""
    items = catalogue.active
    places, names = _places(catalogue.key_counts)
    keyed = sorted({language for _, language in places.values() if language})
    languages, origin = _languages(items, keyed)
    tallies: Counter[tuple[Path, str | None, State]] = Counter()  # with no language: overall
    for item, own in zip(items, languages, strict=True):
        best: dict[tuple[Path, str | None], State] = {}
        for path, value in item.fields.items():
            if path in places and (state := state_of(value)) != "not_in_source":
                field, language = places[path]
                for key in ((field, None), (field, language or own)):
                    if _RANKS[state] > _RANKS[best.get(key, "not_in_source")]:
                        best[key] = state
        tallies.update((*key, state) for key, state in best.items())
    sizes = dict(sorted(Counter(filter(None, languages)).items()))
    translated = {field for field, language in places.values() if language}

    def fill(field: Path, language: str | None, size: int) -> Fill:
        known, absent, inapplicable = (tallies[field, language, each] for each in ("known", "absent", "not_applicable"))
        rest = size - known - absent - inapplicable
        return Fill(size, known, absent, inapplicable, rest, round((known + absent) / size, 4))

    def by_language(field: Path) -> dict[str, Fill]:
        groups = dict.fromkeys(keyed, len(items)) if field in translated else sizes
        return {language: fill(field, language, size) for language, size in groups.items()}

    fills = [
        FieldFill(name, fill(field, None, len(items)), by_language(field)) for field, name in names.items() if items
    ]
    return fills, origin


def _places(keys: Counter[Path]) -> tuple[dict[Path, tuple[Path, str]], dict[Path, str]]:
    """Each key's field and language, and each field's commonest spelling.

    One key that ends like a language (`max_it`) names none, and an empty `specs` is no field beside `specs.back`.
    """
    parents = {field_key(path)[:depth] for path in keys for depth in range(1, len(field_key(path)))}
    variants = defaultdict(set)
    for path in keys:
        language, rest = language_in(path)
        variants[field_key(rest)].add(language)
    real = {language for languages in variants.values() if len(languages) > 1 for language in languages}
    places: dict[Path, tuple[Path, str]] = {}
    spellings: dict[Path, Counter[str]] = defaultdict(Counter)
    for path, rows in keys.items():
        language, rest = language_in(path) if language_in(path)[0] in real else ("", path)
        if field_key(path) not in parents:
            places[path] = field_key(rest), language
            spellings[field_key(rest)][".".join(rest)] += rows
    return places, {field: spelt.most_common(1)[0][0] for field, spelt in spellings.items()}


def _languages(items: list[Item], keyed: list[str]) -> tuple[list[str], _Origin | None]:
    """Each item's language; none for any where the catalogue is in one language, or has a key for each."""
    if any(item.language for item in items):
        return [item.language or _UNKNOWN for item in items], "column"
    if not keyed:
        guessed = [language_of(_prose(item)) for item in items]
        if len({*guessed} - {None}) > 1:
            return [code or _UNKNOWN for code in guessed], "text"
    return [""] * len(items), "keys" if keyed else None


def _prose(item: Item) -> str:
    return max(
        (value for value in item.fields.values() if isinstance(value, str) and " " in value), key=len, default=""
    )
