"""The meaning of identifiers and labels: tool names, argument keys, statuses."""

import re
from functools import cache, lru_cache

from replay.language.folding import fold
from replay.language.identify import OTHER, language_of, latin_packs, read_toml
from replay.language.words import Word, vocabulary

_JOINTS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[_./:-]+|(?<=[a-z])(?=\d)")
_LONGEST = 400  # characters


@lru_cache(maxsize=8192)
def name_words(name: str) -> tuple[Word, ...]:
    """The words of `sendQuote`, `crm.create-lead` or a short text, in any language with a pack."""
    spaced = _JOINTS.sub(" ", name[:_LONGEST]).lower()
    code = "en" if spaced.isascii() and spaced.count(" ") < 3 else language_of(spaced)
    words = vocabulary("en" if code is None or code == OTHER else code).read(spaced)
    if code in (None, "en") and (other := _language_of_verb(words)):
        words = vocabulary(other).read(spaced)
    return tuple(words)


def _language_of_verb(words: list[Word]) -> str | None:
    """`cerrar_cuenta` has no common word to show its language, but begins or ends with a verb of another pack."""
    last = [] if any(word.verb for word in words) else words[-1:]
    ends = [word.key for word in words[:1] + last if not (word.noun or word.verb)]
    return next((code for code in latin_packs() if ends and not _verbs_of(code).isdisjoint(ends)), None)


@cache
def _verbs_of(code: str) -> frozenset[str]:
    """As the lexicon lists them, with their regular participles. To load the whole pack would slow every start."""
    pack, actions = read_toml(code, "pack.toml"), read_toml(code, "lexicon.toml")["actions"]
    verbs = {fold(verb) for entry in actions.values() for verb in entry.partition("|")[0].split()}
    endings = [(old, new) for old, listed in pack.get("participles", {}).items() for new in listed.split()]
    participles = {verb.removesuffix(old) + new for verb in verbs for old, new in endings if verb.endswith(old)}
    return frozenset(verbs | participles).difference(pack.get("also_english", "").split())
