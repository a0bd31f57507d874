"""GitHub Actions workflow commands, which become annotations on a pull request."""

from replay.reports.ci.cases import Note, Suite
from replay.text import printable

_DATA = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_MESSAGE = str.maketrans(_DATA)
_IN_PROPERTY = str.maketrans(_DATA | {":": "%3A", ",": "%2C"})


def render(suite: Suite) -> str:
    summary = printable(f"{suite.verdict}: {suite.summary}").translate(_IN_MESSAGE)
    return "\n".join([*map(_command, suite.notes), f"::notice title={suite.name}::{summary}"])


def _command(note: Note) -> str:
    title = f"inconclusive: {note.rule}" if note.level == "inconclusive" else note.rule
    properties = ({"file": note.file, "line": str(note.line)} if note.file else {}) | {"title": title}
    written = ",".join(f"{name}={value.translate(_IN_PROPERTY)}" for name, value in properties.items())
    return f"::{'warning' if note.level == 'warning' else 'error'} {written}::{note.text.translate(_IN_MESSAGE)}"
