"""A tool result as records: the things that it describes, each with its names and fields."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from replay.language.stated.cues import cue_hits, has_currency
from replay.language.stated.values import id_key, split_ids, values_in
from replay.language.stated.words import key_words
from replay.ledger.facts.shapes import read_counts, read_csv, read_xml

Scalar = str | int | float | bool | None

_NAME_WORDS = frozenset(
    {"name", "title", "label", "model", "make", "product", "item", "plan", "tier", "dish", "drug", "room", "service"}
    | {"car", "vehicle", "hotel", "course", "package", "train", "flight", "variant", "book", "card"}
    | {"название", "наименование", "товар", "nombre", "producto", "titulo", "اسم", "الاسم", "المنتج"}
)
_ID_WORDS = frozenset({"id", "sku", "code", "number", "no", "ref", "reference", "isbn", "vin", "mpn", "артикул"})
_DETAIL_WORDS = frozenset({"specs", "specifications", "attributes", "attrs", "options", "details", "features", "props"})
_TELLING_NUMBER = re.compile(r"year|size|floor|months|term|volume|capacity|(?:^|_)(?:ml|gb|g|kg|l|cm|mg)$")
LETTER_CODE = re.compile(r"\b[A-Z]{2,8}(?:[-_][A-Z]{1,8})+\b")  # an id with no digit
_STATUS_LINE = re.compile(r"[^{\[]{1,80}(?=[{\[])")
TIME = re.compile(r"\b\d\d?:\d\d\b")  # it names a departure or a class
_WORDY = re.compile(r"[^\d_][^_]*")
_PROSE_BREAK = re.compile(r"\n|;\s|\s\|\s|\s(?=\d{1,2}[.)]\s)|(?<=\.)\s(?=[A-ZА-Я])")
_PROSE_NAME = re.compile(r"[\W\d]*([^:,(—–$€£|=]*?)(?:[:,(—–$€£|=]|\s-\s|\s\d+[.,]\d|$)")
_ENTRY = re.compile(r"[A-ZА-Я][\w +-]{1,40}: [^,\n]+,[^,\n]+,")  # `Team: boards, reports, 10 users`
_DEEPEST = 24
_LONGEST_NAME = 80


class Field(NamedTuple):
    path: tuple[str, ...]  # from its record
    value: Scalar


@dataclass(eq=False, slots=True)
class Record:
    parent: "Record | None" = None
    names: list[str] = field(default_factory=list)
    ids: set[str] = field(default_factory=set)  # as `id_key` spells them
    fields: list[Field] = field(default_factory=list)
    children: list["Record"] = field(default_factory=list)
    titled: bool = False  # whether its first name is a name proper, and not a colour or a size
    label: str = ""  # how a finding refers to it

    def ancestors(self) -> Iterator["Record"]:
        record = self.parent
        while record:
            yield record
            record = record.parent

    def tree(self) -> Iterator["Record"]:
        yield self
        for child in self.children:
            yield from child.tree()


def read_data(text: str) -> Any:
    """JSON, a Python literal, XML, CSV or lines of `name: number` as data; anything else as it is."""
    opening = text.lstrip()[:1]
    if opening == "<":
        return read_xml(text)
    if opening not in ("{", "[", '"'):
        head = _STATUS_LINE.match(text)
        body = read_data(text[head.end() :]) if head else ""
        if isinstance(body, str):
            return read_csv(text) or read_counts(text) or text
        return {"": head and head[0], **body} if isinstance(body, dict) else body
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        try:
            return ast.literal_eval(text.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return text


def read_records(data: Any, asked: Any = None) -> Record:
    """The root record of a result. One that does not name itself is named by what the call `asked` for."""
    root = Record()
    if isinstance(data, str):
        _read_prose(root, data)
    else:
        _fill(root, (), data, 0)
    if isinstance(asked, dict) and not (root.names or root.ids or root.children):
        for key, value in asked.items():
            _name(root, key, value)
        if not root.label and len(asked) == 1:
            _name(root, "name", *asked.values())
    for record in root.tree():
        if len(record.children) > 1:
            _tell_apart(record.children)
    return root


def _fill(record: Record, path: tuple[str, ...], data: Any, depth: int) -> None:
    if isinstance(data, str) and data[:2] in ('{"', "[{"):
        data = read_data(data)
    if depth > _DEEPEST:
        record.fields.append(Field(path, str(type(data))))
    elif isinstance(data, dict):
        keyed, tally = _is_table(data), _is_tally(data, path)
        for key, value in data.items():
            if keyed and isinstance(value, dict):
                _fill(_named_child(record, str(key)), (), value, depth + 1)
            elif tally and not isinstance(value, str):
                _named_child(record, str(key)).fields.append(Field(path[-1:] or ("",), value))
            else:
                _fill(record, (*path, str(key)), value, depth + 1)
    elif isinstance(data, list | tuple | set):
        if path:
            record.fields.append(Field(path, bool(data) or None))
        for item in data:
            if isinstance(item, list) and not any(isinstance(cell, dict | list) for cell in item):
                _fill_row(_child(record), item)
            elif isinstance(item, dict | list) and not (path and _DETAIL_WORDS.intersection(key_words(path[-1]))):
                _fill(_child(record), (), item, depth + 1)
            elif isinstance(item, tuple):
                _fill_row(_child(record), item)
            else:
                _fill(record, (*path, ""), item, depth + 1)
    else:
        record.fields.append(Field(path, data if isinstance(data, Scalar) else str(data)))
        if path and len(path) <= 2 and not _DETAIL_WORDS.intersection(key_words(path[0])):
            _name(record, path[-1], data)


def _is_table(data: dict[Any, Any]) -> bool:
    """Whether a mapping holds like records under their names, and not the parts of one record."""
    rows = [row for row in data.values() if isinstance(row, dict)]
    return len(rows) > max(1, len(data) / 2) and all(not row.keys().isdisjoint(rows[0]) for row in rows)


def _is_tally(data: dict[Any, Any], path: tuple[str, ...]) -> bool:
    """Whether a mapping gives one number for each of several names, such as branches or sizes."""
    data = {key: value for key, value in data.items() if key != "currency"}
    if len(data) < 2 or not all(type(value) in (int, float) for value in data.values()):
        return False
    if path and _DETAIL_WORDS.intersection(key_words(path[-1])):
        return False
    return not any(cue_hits(key_words(str(key)), False) or "_" in str(key) for key in data if len(str(key)) > 2)


def _fill_row(record: Record, cells: Sequence[Any]) -> None:
    """A row with no column names begins with its id or its name."""
    for column, cell in enumerate(cells):
        record.fields.append(Field((f"column {column + 1}",), cell if isinstance(cell, Scalar) else str(cell)))
        if isinstance(cell, str) and column < 2 and not record.names:
            _name(record, "name", cell)


def _named_child(parent: Record, name: str) -> Record:
    child = _child(parent)
    _name(child, "name", name)
    if not child.names and "_" not in name:
        child.names, child.label = [name], name
    return child


def _child(parent: Record) -> Record:
    parent.children.append(Record(parent))
    return parent.children[-1]


def _name(record: Record, key: str, value: Any) -> None:
    role = _role(key)
    if not role or not isinstance(value, str | int) or isinstance(value, bool) or not (text := str(value)):
        return
    if len(text) > _LONGEST_NAME:
        return
    if (" " not in text and any(map(str.isdigit, text))) or LETTER_CODE.fullmatch(text):
        if len(text) > 2:
            record.ids.add(id_key(text))
            record.label = record.label or text
    else:
        record.names.append(text)
        record.label, record.titled = record.label or text, True


@lru_cache(maxsize=4096)
def _role(key: str) -> bool:
    words = key_words(key)
    return bool(words) and (words[-1] in _NAME_WORDS or words[-1] in _ID_WORDS)


def _tell_apart(siblings: list[Record]) -> None:
    """Siblings with one name, or none, go by the short texts in which they differ: a colour, a size, a branch."""
    bearers = Counter(tuple(record.names) for record in siblings)
    siblings = [record for record in siblings if bearers[tuple(record.names)] > 1]
    if not siblings:
        return
    shared = set(siblings[0].fields).intersection(*(record.fields for record in siblings[1:]))
    for record in siblings:
        for item in record.fields:
            text = item.value if item.path[-1:] != ("",) else None
            if isinstance(text, str) and 1 < len(text) <= 30 and item not in shared and _WORDY.fullmatch(text):
                if text not in record.names and id_key(text) not in record.ids:
                    record.names.append(text)
                record.label = record.label or text
            elif isinstance(text, str) and item not in shared and not record.ids and TIME.fullmatch(text):
                record.ids.add(time_key(text))
                record.label = record.label or text
            elif type(text) is int and item not in shared and _TELLING_NUMBER.search("_".join(item.path).lower()):
                record.names.append(str(text))
                record.label = record.label or f"{item.path[-1]} {text}"


def time_key(time: str) -> str:
    return time.zfill(len("00:00"))


def _read_prose(root: Record, text: str) -> None:
    """Where several lines each give a price or a list of features, each begins a record."""
    lines = text.split("\n") if "\n" in text.strip() else _PROSE_BREAK.split(text)
    priced = [[v for v in values_in(line) if v.kind == "money"] for line in lines] if len(lines) > 1 else [[]]
    price_list = sum(map(bool, priced)) > 1
    feature_list = len(lines) > 1 and all(map(_ENTRY.match, lines))
    record = root
    for line, prices in zip(lines, priced, strict=True):
        if ((price_list and prices) or feature_list) and (title := _title(line)):
            record = _child(root)
            record.names, record.label, record.titled = [title], title, True
            record.ids = {id_key(line[start:end]) for start, end in split_ids(line)[0]}
            record.fields += [Field(("price",), price.readings[0]) for price in prices]
        record.fields.append(Field((), line))


def _title(line: str) -> str:
    if " | " in line:
        return next((cell.strip() for cell in line.split(" | ")[:2] if " " in cell or cell.isalpha()), "")
    found = _PROSE_NAME.match(line[:_LONGEST_NAME])
    return found[1].strip() if found and not has_currency(key_words(found[1])[:1], False) else ""
