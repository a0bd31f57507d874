"""SARIF 2.1.0. What could not be judged is a notification, and marks the invocation as unsuccessful."""

from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from replay.reports.ci.cases import Note, Suite
from replay.reports.json_text import to_json

# In a message, square brackets make a link.
_LITERAL = str.maketrans({"[": "\\[", "]": "\\]", "\\": "\\\\"})


def render(suite: Suite) -> str:
    found = [note for note in suite.notes if note.level != "inconclusive"]
    gaps = [_entry(note) | {"level": "error"} for note in suite.notes if note.level == "inconclusive"]
    rules = [{"id": rule, "name": rule} for rule in sorted({note.rule for note in found})]
    run = {
        "tool": {"driver": {"name": "replay", "version": version("saiddone"), "rules": rules}},
        "invocations": [{"executionSuccessful": not gaps, "toolExecutionNotifications": gaps}],
        "results": [
            {"ruleId": note.rule, "level": note.level, "partialFingerprints": {"replay/v1": note.id}} | _entry(note)
            for note in found
        ],
    }
    return to_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _entry(note: Note) -> dict[str, Any]:
    place = {"artifactLocation": {"uri": quote(note.file)}, "region": {"startLine": note.line}}
    return {
        "message": {"text": note.text.translate(_LITERAL)},
        "locations": [{"physicalLocation": place}] if note.file else [],
    }
