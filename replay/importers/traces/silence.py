"""Model requests that were recorded without their messages, and so cannot be checked."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator

from replay.importers.piles import Pile
from replay.importers.records import Unreadable, file_of
from replay.importers.traces.steps import Step

_AT_ONCE = 10_000  # requests under way
_LAG = 0.05  # seconds by which the span of a stream may outlast that of its reader
_NO_CONTENT = (
    "model requests here hold no messages; turn on content capture"
    " (for OpenTelemetry, OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT)"
)


class Silence:
    """A provider's SDK may add a bare span of its own, in another trace, to a request that is recorded in full."""

    def __init__(self) -> None:
        self._requests: Pile[tuple[float, Unreadable | None]] = Pile()  # each one's end, and its fault

    def add(self, steps: Iterable[Step], *, is_checked: bool) -> None:
        for step in steps:
            if step.kind == "model" and step.has_content:
                self._requests.append((step.end, None), rank=(step.start, 0))
            elif step.kind == "model" and not is_checked:
                fault = Unreadable(step.source, step.gaps[0] if step.gaps else _NO_CONTENT)
                self._requests.append((step.end or float("inf"), fault), rank=(step.start, 1))

    def faults(self) -> Iterator[Unreadable]:
        """One for each file with a bare request that lies within no full one of its own."""
        by_file: dict[str, Unreadable] = {}
        ends: list[float] = []
        for end, fault in self._requests.ranked():
            if fault is None:
                insort(ends, end + _LAG)
                del ends[:-_AT_ONCE]
            elif (place := bisect_left(ends, end)) < len(ends):
                del ends[place]
            else:
                by_file.setdefault(file_of(fault.source), fault)
        return iter(by_file.values())
