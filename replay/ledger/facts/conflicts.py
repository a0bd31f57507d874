"""Two values for one field of one record, in one answer."""

from collections.abc import Container, Iterator

from replay.language.stated.clauses import Reply
from replay.language.stated.values import Value
from replay.ledger.facts.sources import number_of
from replay.ledger.facts.statements import Judged
from replay.ledger.facts.subjects import Subjects

_REACH = 60  # characters
_QUALIFIERS = frozenset({"total", "former", "rate", "negation", "bound", "about", "condition", "unknown", "assumption"})


def _qualified(reply: Reply, *values: Value) -> bool:
    """Whether the words around either value say why the two differ."""
    around = ((max(0, value.span[0] - _REACH), value.span[1] + _REACH // 2) for value in values)
    return any(reply.cues(span) & _QUALIFIERS for span in around)


def conflicts(
    index: int, reply: Reply, sentences: list[list[Value]], subjects: Subjects, derived: Container[float]
) -> Iterator[Judged]:
    """Each value may have a source, such as an old lookup and a new one; the customer still gets two prices."""
    first: dict[tuple[str, str, str], Value] = {}
    for values in sentences:
        key = ""
        ids = [value for value in values if value.kind == "id"]
        for value in values if ids else ():
            if value.kind == "id":
                key = value.text if key in ("", value.text) else "several"
            elif key and value.kind in ("money", "stock") and value.readings[0] not in derived:
                other, name, key = first.setdefault((key, value.kind, value.unit), value), key, ""
                if other.readings == value.readings or _qualified(reply, other, value):
                    continue
                records = subjects.same(subjects.named_in(name))
                paths = [
                    {field.path for record in records for field in record.fields if number_of(field) in said.readings}
                    for said in (other, value)
                ]
                if paths[0] & paths[1]:
                    reason = f"this answer gives both {other.text} and {value.text} for {name}"
                    places = tuple(sorted({subjects.places[record] for record in records if record in subjects.places}))
                    yield Judged(index, value.span, "source-fact", "conflicting", reason, places, certain=True)
