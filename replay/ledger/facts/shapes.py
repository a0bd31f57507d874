"""Tool results that are data without being JSON."""

import csv
import re
from typing import Any
from xml.etree import ElementTree

_COUNT_BREAK = re.compile(r"\n|; | / | \| ")
_COUNT = re.compile(r"\s*(\w[\w -]{0,30}): ?(\d{1,9}(?:\.\d\d)?)\s*")
_HEADER = re.compile(r"[^\W\d]\w*(?:,[^\W\d]\w*)+\r?\n")


def read_csv(text: str) -> list[dict[str, str]]:
    """The rows under a header of bare field names; nothing, if any row has another length."""
    if not _HEADER.match(text):
        return []
    try:
        header, *rows = filter(None, csv.reader(text.splitlines()))
        return [dict(zip(header, row, strict=True)) for row in rows]
    except (csv.Error, ValueError):
        return []


def read_counts(text: str) -> dict[str, float]:
    """Lines of `name: number`; nothing, if any line is something else."""
    counts = {}
    for line in _COUNT_BREAK.split(text.strip()):
        if not (found := _COUNT.fullmatch(line)) or found[1] in counts:
            return {}
        counts[found[1]] = float(found[2]) if "." in found[2] else int(found[2])
    return counts if len(counts) > 1 else {}


def read_xml(text: str) -> Any:
    """Elements as mappings, or else the text. The wrapper leaves no place where entities could be declared."""
    try:
        top = list(ElementTree.fromstring(f"<result>{text}</result>"))
        if any((element.tail or "").strip() for element in top):
            return text
        data = [_element_data(element) for element in top]
    except (ElementTree.ParseError, ValueError, RecursionError):
        return text
    if not data or not all(isinstance(item, dict) for item in data):
        return text
    return data[0] if len(data) == 1 else data


def _element_data(element: ElementTree.Element) -> Any:
    text = " ".join(filter(None, [element.text, *(child.tail for child in element)])).strip()
    if not element.attrib and not len(element):
        return text
    parts: dict[str, list[Any]] = {name: [value] for name, value in element.attrib.items()}
    for child in element:
        parts.setdefault(child.tag, []).append(_element_data(child))
    if text:
        parts.setdefault(element.tag, []).append(text)
    return {name: items[0] if len(items) == 1 else items for name, items in parts.items()}
