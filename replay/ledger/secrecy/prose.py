"""The records and values in a text that is not JSON."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from replay.findings import Span
from replay.ledger.secrecy.naming import FieldKind, kind_named
from replay.privacy import find_sensitive
from replay.privacy.edits import apart

_LABELLED = re.compile(
    r"(?:^|[;|]) *(\w[\w ]{1,40}?) ?[=:] *([^\s;|](?:[^\n;|=:]*[^\s;|=:])?) *(?=$|[;|])", re.MULTILINE
)
_ASSIGNED = re.compile(r"(?<!\w)(\w{2,40})=(\"[^\"\n]{1,200}\"|[^\s;|,]{1,200}(?: [^\s;|,=]{1,40}(?=[\s;|,]|$)){0,6})")
_HEADER = re.compile(r"[^\W\d][\w ]{0,30}([,;|\t])(?: ?[^\W\d][\w ]{0,30}\1?){1,30}+")
_STREET = r"\d{1,5}[a-zA-Z]?(?: [A-Z][a-z]{1,20}){2,3}|(?:ул\.|[Cc]alle|Av\.|شارع) [^\d\n]{3,30}\d{1,4}"
_DATE = r"\d\d? [^\W\d_]{3,10} \d{4}"
_NUMBER = r"\d{1,6}(?: \d{2,6}){1,8}\b"
_CODE = r"(?=[^\s,;]{0,100}\d)\w[^\s,;\"'()=]{2,100}[\w!]"
_VALUE = re.compile(rf"(?<![^\s=:(\"'$£€])(?:({_STREET})|{_DATE}|{_NUMBER}|{_CODE})")
_WORD = re.compile(r"[^\W\d]{2,}")
_DIGIT_OR_AT = re.compile(r"[\d@]")
_LEAD_IN = 40  # characters
_AROUND = 150
_LONGEST = 200_000
_ROWS = 200


class Embedded(NamedTuple):
    span: Span
    value: str
    kind: FieldKind | None
    lead_in: str = ""
    around: str = ""


def as_records(text: str) -> list[dict[str, str]] | dict[str, str]:
    """The rows under a header, or the pairs such as `name: value`: one record, or one a line if their names repeat."""
    first, *lines = text.split("\n", _ROWS)
    if lines and (header := _HEADER.fullmatch(first.strip())):
        names = [name.strip() for name in first.split(header[1])]
        return [dict(zip(names, (cell.strip(' "') for cell in line.split(header[1])), strict=False)) for line in lines]
    rows = [row for line in (first, *lines) if (row := dict(_pairs(line)))]
    merged = {name: value for row in rows for name, value in row.items()}
    return rows if len(merged) < sum(map(len, rows)) and all(len(row) > 1 for row in rows) else merged


def values_in(text: str) -> Iterator[Embedded]:
    """Those of a known shape, and addresses, dates and codes."""
    text = text[:_LONGEST]
    if not _DIGIT_OR_AT.search(text):
        return
    shaped = [Embedded(s.span, s.value, "document" if s.kind == "ssn" else s.kind) for s in find_sensitive(text)]
    others = (Embedded(v.span(), v[0], "address" if v[1] else None) for v in _VALUE.finditer(text))
    for (start, end), value, kind, *_ in apart([*shaped, *others]):
        lead_in = " ".join(_WORD.findall(text[max(0, start - _LEAD_IN) : start])[-3:])
        around = text[max(0, start - _AROUND) : end + _AROUND]
        yield Embedded((start, end), value, kind or kind_named(lead_in), lead_in, around)


def _pairs(line: str) -> list[tuple[str, str]]:
    return [(name, value.strip('"')) for name, value in _LABELLED.findall(line) + _ASSIGNED.findall(line)]
