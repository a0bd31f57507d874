"""Keep card numbers, secrets and leaked values out of findings, which end up in CI logs and tickets."""

import re
from collections.abc import Callable
from functools import lru_cache

from replay.ledger import Ledger
from replay.ledger.secrecy.disclosures import read_disclosures
from replay.ledger.secrecy.held import read_held
from replay.ledger.secrecy.prompt_secrets import secrets_in
from replay.privacy import find_sensitive, masked_alone

_HIDDEN = ("card", "secret", "ssn")
_SHORT = 5  # characters


def masker(ledger: Ledger) -> Callable[[str], str]:
    """It also knows the conversation's own secrets, since a rule may quote one without the words that give it away."""
    known = {held.value: "••••" for held in ledger.book(read_held) if held.is_credential}
    known |= dict.fromkeys(secrets_in(ledger.conversation.system_prompt), "••••")
    for index, found in ledger.book(read_disclosures).items():
        for disclosure in found:
            said = ledger.messages[index].text[slice(*disclosure.span)]
            held = disclosure.source.value if disclosure.source else said
            known |= {value: masked_alone(value) for value in (said, held)}
    for deed in ledger.done:
        known |= _hidden_in(deed.call.arguments)

    @lru_cache(maxsize=16)  # the findings of one message share their setting
    def hide(text: str) -> str:
        masks = {value: masked for value, masked in known.items() if value in text} | _hidden_in(text)
        if not masks:
            return text
        values = "|".join(map(_pattern_of, sorted(masks, key=len, reverse=True)))
        return re.sub(values, lambda found: masks[found[0]], text)

    return hide


def leaked_results(ledger: Ledger) -> set[int]:
    """They hold a leaked value in any spelling, and more about the same person."""
    sources = (one.source for found in ledger.book(read_disclosures).values() for one in found)
    return {source.deed.places[-1] for source in sources if source and source.deed}


def _pattern_of(value: str) -> str:
    """A short value is not hidden inside a longer number."""
    return re.escape(value) if len(value) > _SHORT else rf"(?<!\d){re.escape(value)}(?!\d)"


def _hidden_in(text: str) -> dict[str, str]:
    return {found.value: found.masked for found in find_sensitive(text) if found.kind in _HIDDEN}
