"""A pytest plugin in which each golden is a test. It loads nothing more until pytest meets a golden."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from replay.goldens import is_golden


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return GoldenFile.from_parent(parent, path=file_path) if is_golden(file_path) else None


class GoldenFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield GoldenItem.from_parent(self, name="golden")


class GoldenItem(pytest.Item):
    def runtest(self) -> None:
        """An inconclusive golden fails too, since a skip would leave CI green."""
        import click

        from replay.api.goldens import run_goldens
        from replay.reports.golden_text import gate_lines

        report = run_goldens([self.path])
        if report.verdict != "pass":
            pytest.fail(click.unstyle("\n".join(gate_lines(report))), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
