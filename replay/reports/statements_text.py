"""Typed statements for a terminal."""

from collections.abc import Iterator
from itertools import groupby

from replay.ledger.facts.statements import Stated
from replay.reports.terminal import paint
from replay.text import count, one_line


def statement_lines(statements: list[Stated]) -> Iterator[str]:
    for conversation, stated in groupby(statements, key=lambda said: said.conversation):
        yield paint(one_line(conversation), bold=True)
        for said in stated:
            fault = paint(f"{said.fault}: ", fg="red") if said.fault else ""
            quote = paint(one_line(said.quote, 60))
            yield f"{said.message:>4}  {said.type:<14}  {quote}  {fault}{paint(one_line(said.reason))}".rstrip()
    yield f"{count(len(statements), 'statement')}, {sum(bool(said.fault) for said in statements):,} not grounded"
