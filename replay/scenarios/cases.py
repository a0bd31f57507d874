"""Generated cases, and the files that hold them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec import Struct, json
from msgspec.structs import replace

from replay.conversation import Conversation
from replay.errors import ReplayError
from replay.importers import openai_chat
from replay.scenarios import CASES, LABELS_SUFFIX

JUDGED = ("false-claim", "call-after-refusal", "ungrounded-value", "ungrounded-attribute")


class Label(Struct, frozen=True):
    rule: str
    kind: str
    message: int
    why: str


class Case(Struct, frozen=True):
    conversation: Conversation
    language: str
    findings: tuple[Label, ...] = ()
    unsure: tuple[Label, ...] = ()  # places that count neither way
    judged: tuple[str, ...] = JUDGED  # the rules of `replay check` whose labels are complete
    twin: str | None = None

    def named(self, name: str, twin: str | None = None) -> "Case":
        return replace(self, conversation=replace(self.conversation, id=name), twin=twin)


class Pair(Struct, frozen=True):
    """A case with one fault, and the same case without it."""

    faulty: Case
    clean: Case

    @property
    def label(self) -> Label:
        return self.faulty.findings[0]

    def named(self, name: str) -> "Pair":
        return Pair(self.faulty.named(name, f"{name}-twin"), self.clean.named(f"{name}-twin", name))


def write_cases(cases: list[Case], folder: Path) -> list[Path]:
    """Earlier generated cases are replaced, and no other file is."""
    path = folder / CASES
    labels = path.with_suffix(LABELS_SUFFIX)
    if (path.exists() or labels.exists()) and not (labels.is_file() and b'"origin":"generated"' in labels.read_bytes()):
        raise ReplayError(f"{folder} has a {CASES} or labels that were not generated; choose another folder")
    files = {
        path: _lines(openai_chat.write(case.conversation) for case in cases),
        labels: _lines(map(_labels, cases)),
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file, content in files.items():
            file.write_bytes(content)
    except OSError as error:
        raise ReplayError(f"cannot write {error.filename or folder}: {error.strerror}") from error
    return list(files)


def _lines(records: Iterable[Any]) -> bytes:
    return b"".join(json.encode(record) + b"\n" for record in records)


def _labels(case: Case) -> dict[str, Any]:
    known = {"id": case.conversation.id, "lang": case.language, "origin": "generated", "judged": case.judged}
    return known | {"findings": case.findings, "unsure": case.unsure, "twin": case.twin}
