"""Tables and lists for a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

from replay.reports.terminal import paint
from replay.text import one_line, printable

_LISTED = 10


def listed(items: Sequence[str], indent: str = "") -> Iterator[str]:
    yield from (indent + paint(one_line(item, 160)) for item in items[:_LISTED])
    if len(items) > _LISTED:
        yield paint(f"{indent}and {len(items) - _LISTED:,} more; --format json lists them", dim=True)


def table(head: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    cells = [[printable(one_line(cell, 60)) for cell in row] for row in (head, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells if len(cells) > 1 else ():
        line = "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        yield paint(line.rstrip(), dim=True) if row is cells[0] else line.rstrip()
