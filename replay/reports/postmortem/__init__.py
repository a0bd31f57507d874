"""A postmortem as Markdown, JSON, or one HTML page that loads nothing."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from replay.errors import ReplayError
from replay.postmortem.incident import Postmortem
from replay.reports.json_text import to_json
from replay.reports.markdown import fenced, inline
from replay.reports.postmortem import chart, wording
from replay.text import count, printable

_FORMATS = {".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html", ".json": "json"}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise ReplayError(f"{path}: name the report .md, .html or .json")
    return _FORMATS[path.suffix.lower()]


def render(report: Postmortem, output: str) -> str:
    """Whatever a template prints is escaped, unless a filter here has made it safe."""
    if output == "json":
        return to_json(report)
    escape = printable if output == "html" else inline

    def finalize(value: Any) -> str:
        return value if isinstance(value, Markup) else escape(str(value))

    environment = Environment(
        loader=PackageLoader(__name__, "templates"),
        autoescape=output == "html",
        finalize=finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "counted": count,
        "when": wording.when,
        "fenced": lambda text, language="": Markup(fenced(text, language)),
    }
    return environment.get_template(f"{output}.jinja").render(report=report, wording=wording, chart=chart)
