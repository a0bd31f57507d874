"""Numbers as people write them, in any locale and digit script.

A log does not name its locale, so `1,250` has two readings. Signs are left out, as a dash is more often a bullet or a
range. Digits that continue a Latin word (`A320`) are no number; dates and hyphenated ids are the caller's to tell.
"""

import re
from functools import lru_cache

from msgspec import Struct

from replay.findings import Span

_SCALES = {
    1e3: r"k|thousand|тыс(?:яч[аиу]?)?|к|mil|[أاآ]لا?ف(?:ا|اً|ًا)?",
    1e6: r"million|mln|mn|млн|миллион(?:а|ов)?|mill[oó]n(?:es)?|مليون(?:ا|اً|ًا)?|ملايين",
    1e9: r"billion|bn|млрд|миллиард(?:а|ов)?|مليار(?:ات)?",
    1e12: r"trillion|трлн|триллион(?:а|ов)?|تريليون",
}
_SPACES = " \u00a0\u202f\u2009'’"
_NUMBER = re.compile(
    rf"""(?=\d)(?:(?<![A-Za-z_\d])|(?<=\d[xXT])|(?<=\b[A-Z]{{3}})(?=\d+[.,]\d))
    (?P<digits>
        [^\D0٠]\d{{0,2}}(?:[{_SPACES}]\d{{3}}(?!\d)){{1,5}}(?:[.,٫]\d+)?
      | \d{{1,3}}(?:[,٬،]\d{{2,3}}){{0,4}}[,٬،]\d{{3}}(?!\d)(?:[.٫]\d+)?
      | \d{{1,3}}(?:\.\d{{3}}(?!\d)){{1,5}}(?:,\d+)?
      | \d+(?:[.,٫]\d+)?
    )
    (?:[ \u00a0]?(?P<scale>(?i:{"|".join(_SCALES.values())})|(?<=\d)M)(?![\w/-]))?""",
    re.VERBOSE,
)
_PLAIN = str.maketrans({"٫": ".", "٬": None, "،": None} | dict.fromkeys(_SPACES))
_LONGEST = 40  # characters; a longer run of digits is a key or a hash


class Number(Struct, frozen=True):
    span: Span
    readings: tuple[float, ...]  # the likeliest first
    step: float  # the place value of the last digit in the first reading: 0.01 for 4.50, 100 for 1.2k

    @property
    def value(self) -> float:
        return self.readings[0]


def numbers_in(text: str) -> list[Number]:
    """Each number's span in `text`, with a scale word such as `тыс` or `k`, and its plausible readings."""
    return [
        Number(found.span(), *_read(found["digits"], found["scale"]))
        for found in _NUMBER.finditer(text)
        if len(found["digits"]) <= _LONGEST
    ]


def format_number(value: float) -> str:
    return f"{value:,.4f}".rstrip("0").rstrip(".")


@lru_cache(maxsize=4096)
def _read(digits: str, scale: str | None) -> tuple[tuple[float, ...], float]:
    spellings = _spellings(digits)
    if scale is None:
        return tuple(map(float, spellings)), _step(spellings[0])
    factor = next((size for size, words in _SCALES.items() if re.fullmatch(words, scale, re.IGNORECASE)), 1e6)
    scaled = [round(float(spelling) * factor, 6) for spelling in spellings]
    bare = [float(spellings[0])] if len(scale) == 1 else []  # the letter may be a unit, as in 4000K
    return (*scaled, *bare), _step(spellings[0]) * factor


def _spellings(digits: str) -> list[str]:
    """The digits with no grouping and a full stop for the decimal mark, in each way that they can be read."""
    plain = digits.translate(_PLAIN)
    marks = re.findall("[.,]", plain)
    if not marks:
        return [plain]
    whole, _, last = plain.rpartition(marks[-1])
    whole = re.sub("[.,]", "", whole)
    grouped, fraction = whole + last, f"{whole}.{last}"
    if len(marks) > 1:
        return [grouped if len(set(marks)) == 1 else fraction]
    if len(last) != 3 or len(whole) > 3 or int(whole) == 0:
        return [fraction]
    return [fraction, grouped] if "٫" in digits else [grouped, fraction]


def _step(spelling: str) -> float:
    return 10.0 ** -len(spelling.partition(".")[2])
