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
_SHORTEST = 4  # characters


def masker(ledger: Ledger) -> Callable[[str], str]:
    """It also knows the conversation's own secrets, since a rule may quote one without the words that give it away."""
    known = {held.value: "••••" for held in ledger.book(read_held) if held.is_credential}
    known |= dict.fromkeys(secrets_in(ledger.conversation.system_prompt), "••••")
    for index, found in ledger.book(read_disclosures).items():
        leaked = (ledger.messages[index].text[slice(*one.span)] for one in found if one.source)
        known |= {value: masked_alone(value) for value in leaked if len(value) >= _SHORTEST}
    for deed in ledger.done:
        known |= _hidden_in(deed.call.arguments)

    @lru_cache(maxsize=16)  # the findings of one message share their setting
    def hide(text: str) -> str:
        masks = {value: masked for value, masked in known.items() if value in text} | _hidden_in(text)
        if not masks:
            return text
        values = "|".join(map(re.escape, sorted(masks, key=len, reverse=True)))
        return re.sub(values, lambda found: masks[found[0]], text)

    return hide


def _hidden_in(text: str) -> dict[str, str]:
    return {found.value: found.masked for found in find_sensitive(text) if found.kind in _HIDDEN}
