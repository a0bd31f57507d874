"""Keys that are one field under two spellings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from replay.audit.items import Catalogue, field_key
from replay.audit.results import Check, Tally
from replay.language.stated.values import id_key
from replay.language.stated.words import key_words
from replay.ledger.rows import Path, state_of
from replay.text import count

_SHORTEST = 4  # letters of a word in which a slip is looked for
_LONGEST = 30
_ALIKE = str.maketrans("aeiouyzаеиоы", "aaaaaasааааа")  # letters that people mistake for each other


def key_collisions(catalogue: Catalogue) -> Check:
    """A tool that reads `color` finds nothing under `Color` or `colour`."""
    keys = catalogue.key_counts
    tally = Tally()
    tally.observations = len(keys)
    spellings: dict[Path, list[Path]] = defaultdict(list)
    for path, _ in keys.most_common():
        spellings[tuple(map(id_key, field_key(path)))].append(path)

    def filled(path: Path) -> int:
        return sum(state_of(item.fields.get(path)) != "not_in_source" for item in catalogue.items)

    def listed(paths: Iterable[Path]) -> tuple[str, str]:
        rows = {".".join(path): filled(path) for path in paths}
        return " / ".join(rows), ", ".join(f"{key} is filled in {count(n, 'row')}" for key, n in rows.items())

    for paths in spellings.values():
        if len({".".join(path) for path in paths}) > 1:
            tally.fault("case-or-separators", "error", *listed(paths))
    for pair in _near_pairs([paths[0] for paths in spellings.values()]):
        tally.fault("spelling", "warning", *listed(pair))
    return tally.check()


def _near_pairs(paths: list[Path]) -> Iterator[tuple[Path, Path]]:
    """Those that differ by a slip in one word. They meet under a word's forms with one letter left out."""
    met: dict[tuple[object, ...], list[tuple[Path, str]]] = defaultdict(list)
    for path in paths:
        words = key_words(path[-1])
        near: dict[Path, None] = {}
        for place, word in enumerate(words):
            if _SHORTEST <= len(word) <= _LONGEST and word.isalpha():
                for form in sorted({word, *(word[:cut] + word[cut + 1 :] for cut in range(1, len(word)))}):
                    others = met[field_key(path[:-1]), words[:place], form, words[place + 1 :]]
                    near |= dict.fromkeys(other for other, theirs in others if _is_slip(word, theirs))
                    others.append((path, word))
        yield from ((other, path) for other in near)


def _is_slip(first: str, second: str) -> bool:
    """`colour`, `lenght`, `grey` and `tags` are; `county` beside `count` and `weight` beside `height` are not."""
    short, long = sorted((first, second), key=len)
    if len(short) < len(long):
        return long[:-1] != short or long[-1] == "s" or long[-1] == short[-1]
    return sorted(first) == sorted(second) or first.translate(_ALIKE) == second.translate(_ALIKE)
