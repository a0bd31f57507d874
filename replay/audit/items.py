"""A catalogue's rows as items: each with its SKU, its language, and whether it is on sale."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from unicodedata import normalize

from replay.errors import UnknownNameError
from replay.importers.records import Record, Unreadable
from replay.language.folding import fold
from replay.language.stated.words import key_words, normal_key
from replay.ledger.rows import NAME_KEYS, Path, Row, fields_of, flag_of, key_among, sku_column, sku_key, state_of

_ON_SALE = ("active", "isactive", "enabled", "isenabled", "published", "ispublished", "активен", "активность", "activo")
_WITHDRAWN = (
    "archived",
    "isarchived",
    "discontinued",
    "isdiscontinued",
    "deleted",
    "isdeleted",
    "inactive",
    "disabled",
)
_STATUS = ("status", "productstatus", "статус", "estado", "الحاله")
_DEAD_STATUSES = (
    *("inactive", "not active", "archiv", "discontinued", "deleted", "disabled", "draft", "retired", "hidden"),
    *("unpublished", "obsolete", "removed", "неактив", "не актив", "архив", "в архив", "снят", "удален", "черновик"),
    *("inactiv", "descatalog", "descontinu", "borrador", "غير نشط", "غير فعال", "مورشف", "متوقف", "محذوف"),
)
_NOTE = re.compile(r"```|# |(?:(?:grand |sub)?totals?|итого|всего|الإجمالي|المجموع):?$", re.IGNORECASE)
_LANGUAGE = ("lang", "language", "locale", "languagecode", "langcode", "язык", "idioma", "اللغه")
_CODES = frozenset({"en", "ru", "ar", "es", "de", "fr", "it", "pt", "tr", "zh", "ja", "ko", "nl", "pl", "kk", "uz"})
_NAMES = {"english": "en", "russian": "ru", "русский": "ru", "arabic": "ar", "العربيه": "ar", "spanish": "es"}


class Item(NamedTuple):
    source: str  # file:line
    sku: str  # as written; empty if it has none
    language: str  # empty if it names none
    active: bool
    fields: dict[Path, Any]


@dataclass
class Catalogue:
    items: list[Item]
    unreadable: list[Unreadable]
    activity: list[str]  # the columns that tell which items are active
    notes: int = 0  # rows that are no items, such as a total

    @cached_property
    def active(self) -> list[Item]:
        return [item for item in self.items if item.active]

    @cached_property
    def by_sku(self) -> dict[str, list[Item]]:
        found = defaultdict(list)
        for item in self.items:
            if item.sku:
                found[sku_key(item.sku)].append(item)
        return dict(found)

    @cached_property
    def key_counts(self) -> Counter[Path]:
        """Each key as it is spelt, with the number of rows that have it."""
        return Counter(path for item in self.items for path in item.fields)


def read_items(rows: Iterable[Record | Unreadable], sku: str | None = None) -> Catalogue:
    catalogue = Catalogue([], [], [])
    activity: set[str | None] = set()
    for record in rows:
        if isinstance(record, Unreadable):
            catalogue.unreadable.append(record)
            continue
        row = record.value
        column = key_among(row, (normal_key(sku),)) if sku else sku_column(row)
        if column and _is_a_note(row, column):
            catalogue.notes += 1
            continue
        switches = [key_among(row, names) for names in (_ON_SALE, _WITHDRAWN, _STATUS)]
        activity.update(switches)
        item = Item(
            record.source,
            _text(row, column),
            _language_code(_text(row, key_among(row, _LANGUAGE))),
            _is_active(*(row[key] if key else None for key in switches)),
            dict(fields_of(row)),
        )
        catalogue.items.append(item)
    if sku and catalogue.items and not any(item.sku for item in catalogue.items):
        raise UnknownNameError("column", sku, {path[0] for path in catalogue.key_counts})
    catalogue.activity = sorted(filter(None, activity))
    return catalogue


@lru_cache(maxsize=4096)
def field_key(path: Path) -> Path:
    """One spelling for a path, whatever its case and separators. A column `specs.back` is a path too."""
    return tuple(normal_key(step) for part in path for step in part.split("."))


@lru_cache(maxsize=4096)
def language_in(path: Path) -> tuple[str, Path]:
    """The language that a key such as `name_ru` or `translations.ru.name` names, and the path without it."""
    for place, step in enumerate(path):
        words = key_words(step)
        if len(path) > 1 and words and words[0] in _CODES and len("".join(words)) in (2, 4) and len(words[0]) == 2:
            return words[0], path[:place] + path[place + 1 :]
        if len(words) > 1 and words[-1] in _CODES:
            return words[-1], (*path[:place], step.rstrip(" )]")[:-2].rstrip(" _-.:(["), *path[place + 1 :])
    return "", path


def _is_a_note(row: Row, column: str) -> bool:
    """A total, a row of units or a comment. An item that only lacks its SKU still has its name."""
    name = key_among(row, NAME_KEYS)
    return bool(_NOTE.match(_text(row, column))) or bool(name and not _text(row, column) and not _text(row, name))


def _text(row: Row, key: str | None) -> str:
    value = row[key] if key else None
    return str(value).strip() if isinstance(value, str | int | float) and state_of(value) != "not_in_source" else ""


@lru_cache(maxsize=256)
def _language_code(written: str) -> str:
    folded = fold(normalize("NFKC", written)).replace("_", "-").strip(".")
    return _NAMES.get(folded, folded)[:16]


def _is_active(on_sale: Any, withdrawn: Any, status: Any) -> bool:
    """An item is active unless it says otherwise."""
    if on_sale is None and withdrawn is None and status is None:
        return True
    dead = any(fold(str(each)).strip().startswith(_DEAD_STATUSES) for each in (status, on_sale))
    return not (dead or False in (flag_of(on_sale), flag_of(status)) or flag_of(withdrawn))
