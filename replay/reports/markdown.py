"""Log text inside Markdown, where it must stay text."""

import re

from replay.text import printable

# An underscore inside a word is no markup. The colon and the dot would start a link.
_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|&(?=[#\w]+;)|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[#+=-]")


def inline(text: str) -> str:
    """For a paragraph, heading or table cell."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))


def fenced(text: str, language: str = "") -> str:
    """The fence is longer than any run of backticks inside."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{printable(text).rstrip()}\n{fence}"
