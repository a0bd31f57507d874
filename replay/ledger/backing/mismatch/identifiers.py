"""Another id, address or file."""

from collections.abc import Iterator
from itertools import pairwise

from replay.language.words import Word
from replay.ledger.backing.claim import Mismatch
from replay.ledger.backing.mismatch.comparison import Comparison
from replay.ledger.targets import alike, ids_of, record_of, squeezed


def named(seen: Comparison) -> Iterator[Mismatch]:
    """The claim has a known id, and the calls have another of its kind."""
    words = seen.claim.words
    for previous, word in pairwise(words[:1] + words):
        rivals = _rivals(seen, word)
        if rivals and seen.was_heard(word.text):
            also = any(map(seen.in_reply, rivals))
            former = also and "origin" in previous.tags and "order" not in seen.claim.things  # "moved from A1 to B2"
            if not former:
                yield Mismatch(word.text, rivals[0], also)


def requested(seen: Comparison) -> Iterator[Mismatch]:
    """The user gave an id, and the call used one that nobody mentioned; or "both" are claimed, and one was done."""
    both = "both" in seen.claim.tags and len(seen.related) == 1
    for word in seen.request_words:
        rivals = _rivals(seen, word)
        if both and word.text.isdigit() and len(word.text) > 2 and not seen.in_record(word.text):
            rivals = [
                target.text for target in seen.targets if target.text.isdigit() and len(target.text) == len(word.text)
            ]
        tried = rivals and any(squeezed(word.text) in squeezed(record_of(deed)) for deed in seen.reply.changes)
        if not rivals or tried or seen.reply.admits_setback:
            continue
        if any(seen.in_reply(rival) or squeezed(rival) in squeezed(seen.asked) for rival in rivals):
            yield from [Mismatch(word.text, rivals[0], also=True)] if both else []
        elif seen.in_reply(word.text) or not seen.was_heard(rivals[0]):
            yield Mismatch(word.text, rivals[0])


def _rivals(seen: Comparison, word: Word) -> list[str]:
    """The calls' ids that stand where this one should."""
    if "id" not in word.tags:
        return []
    rivals = {deed: [used for used in ids_of(deed) if alike(word.text, used)] for deed in seen.related}
    records = (record_of(deed) if alike_ids else str(deed.arguments) for deed, alike_ids in rivals.items())
    if any(squeezed(word.text) in squeezed(record) for record in records):
        return []
    return [used for deed in seen.deeds for used in rivals[deed]]
