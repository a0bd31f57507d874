r"""JSON often spells letters as \uXXXX, which nobody can read or search for."""

import json
import re

_ESCAPES = re.compile(r"\\\\|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")


def unescape_letters(text: str) -> str:
    """Escapes of ASCII stay, so that JSON keeps its structure."""
    return _ESCAPES.sub(_letters, text) if "\\u" in text else text


def _letters(found: re.Match[str]) -> str:
    if found[0] == "\\\\":
        return found[0]
    letters: str = json.loads(f'"{found[0]}"')
    return letters.encode(errors="backslashreplace").decode()  # half of a surrogate pair stays an escape
