"""What a prompt says about things: in JSON, tables, `key: value` lines and plain sentences."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from replay.language.folding import fold
from replay.language.sentences import sentences
from replay.language.stated.cues import cues_in, is_spanish
from replay.language.stated.values import Value, values_in
from replay.language.stated.words import key_words, words_in
from replay.scenarios.lint.phrases import pattern

_JSON_START = re.compile(r'\{\s*"|\[\s*\{')
_MOST_JSON_FAILURES = 50
_TABLE = re.compile(r"^ *\|.*\n *\|[-:| ]+\n(?: *\|.*\n?)+", re.MULTILINE)
_PAIRS = re.compile(r"(?:^[-* ]*[^\W\d][\w ]{0,30}: *\S.{0,80}$\n?){2,}", re.MULTILINE)
_CLAUSE_END = re.compile(r"[,;]\s")


class Statement(NamedTuple):
    id: str  # empty where the sentence has only a name
    name: str
    field: str
    value: Value


@lru_cache(maxsize=64)
def prompt_parts(text: str) -> list[Any]:
    """Its records as data, and then the rest as text."""
    parts, prose = _split_json(text.replace("\r\n", "\n"))

    def take(found: re.Match[str]) -> str:
        records = list(_table_rows(found[0]) if found.re is _TABLE else _paired_records(found[0]))
        if not any(_identifies(key) for record in records for key in record):
            return found[0]
        parts.append(records)
        return "\n"

    rest = _PAIRS.sub(take, _TABLE.sub(take, prose))
    return [*parts, rest]


@lru_cache(maxsize=64)
def statements(text: str) -> list[Statement]:
    """The sentences that name one thing and give it one price or stock count, with no condition."""
    found = []
    spanish, names_products = is_spanish(text), pattern("selling").search(fold(text))
    for sentence in (text[start:end] for start, end in sentences(text)):
        values, folded = values_in(sentence, spanish=spanish), fold(sentence)
        ids = [value.text for value in values if value.kind == "id"]
        if not values or len(ids) > 1 or pattern("conditional").search(folded):
            continue
        named = pattern("subject").match(sentence[: values[0].span[0]] + "\0")
        name = named["name"] if named and not cues_in(words_in(named["name"]), spanish) & {"price", "total"} else ""
        if ids or (name and names_products and not pattern("instruction").search(folded)):
            own = [value for value in values if not pattern("other_amount").search(_clause(sentence, value))]
            for kind, field in (("money", "price"), ("stock", "stock")):
                if len(stated := [value for value in own if value.kind == kind]) == 1:
                    found.append(Statement("".join(ids), name, field, stated[0]))
    return found


def _clause(sentence: str, value: Value) -> str:
    before, after = _CLAUSE_END.split(sentence[: value.span[0]]), _CLAUSE_END.split(sentence[value.span[1] :])
    return fold(f"{before[-1]} {after[0]}")


def _split_json(text: str) -> tuple[list[Any], str]:
    parts, prose, resume, failures = [], [], 0, 0
    for start in _JSON_START.finditer(text):
        if start.start() >= resume and failures < _MOST_JSON_FAILURES:
            try:
                data, end = json.JSONDecoder().raw_decode(text, start.start())
            except (ValueError, RecursionError):
                failures += 1
                continue
            parts.append(data)
            prose.append(text[resume : start.start()])
            resume = end
    return parts, "\n".join([*prose, text[resume:]])


def _table_rows(table: str) -> Iterator[dict[str, str]]:
    header, _, *rows = ([cell.strip() for cell in line.strip(" |").split("|")] for line in table.strip().split("\n"))
    return (dict(zip(header, row, strict=False)) for row in rows)


def _paired_records(lines: str) -> Iterator[dict[str, str]]:
    """A key that comes again begins the next record."""
    record: dict[str, str] = {}
    for key, _, value in (line.lstrip("-* ").partition(":") for line in lines.strip().split("\n")):
        if key in record:
            yield record
            record = {}
        record[key] = value.strip()
    yield record


def _identifies(key: str) -> bool:
    return any(pattern(kind).fullmatch(" ".join(key_words(key))) for kind in ("name_key", "product_key"))
