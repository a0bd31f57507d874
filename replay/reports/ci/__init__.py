"""Results for CI systems. Each format is the module of its name, with `render(suite)`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from replay.reports.ci.cases import Suite

CI_FORMATS = ("junit", "sarif", "github", "markdown")


def render(output: str, suite: "Suite") -> str:
    text: str = import_module(f"{__name__}.{output}").render(suite)
    return text
