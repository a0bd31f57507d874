"""What a run would cost, if the candidate answered as the recording does. Nothing is sent."""

from collections.abc import Iterable
from itertools import accumulate

import msgspec
from msgspec import Struct

from replay.contract import Contract
from replay.conversation import Conversation
from replay.engine.cache import Cache, reads_cache, request_key
from replay.engine.candidate import Candidate, Request
from replay.engine.history import History
from replay.engine.model import Model
from replay.engine.settings import RunSettings
from replay.ledger import Ledger

_BYTES_PER_TOKEN = 4


class Estimate(Struct):
    candidate: str
    turns: int = 0
    requests: int = 0  # to be sent
    cached: int = 0  # the requests of turns whose first request is in the cache
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None  # US dollars; None where no price is known


def estimate(
    candidate: Candidate, conversations: Iterable[Conversation], contract: Contract, settings: RunSettings, cache: Cache
) -> Estimate:
    total = Estimate(candidate.name)
    reuses = reads_cache(settings.cache, candidate)
    for conversation in conversations:
        messages = conversation.messages
        history = History(conversation, settings.prompt, settings.tools)
        before = [0, *accumulate(_tokens(history.between(index, index + 1)) for index in range(len(messages)))]
        for chain in settings.chains(Ledger(conversation, contract)):
            first, injection = chain[0]
            opening = history.between(0, first.start)
            if injection and injection.kind == "refusal":
                opening[-1] = {"role": "user", "content": injection.text}
            tools = history.tools(first)
            replies = [i for turn, _ in chain for i in range(turn.start, turn.end) if messages[i].role == "assistant"]
            total.turns += len(chain)
            for repeat in range(settings.repeats):
                request = Request(opening, tools, repeat, conversation=conversation.id)
                if reuses and cache.get(request_key(candidate.identity, request), request):
                    total.cached += len(replies)
                    continue
                total.requests += len(replies)
                total.input_tokens += sum(before[index] for index in replies) + len(replies) * _tokens(tools)
                total.output_tokens += sum(_tokens(history.between(index, index + 1)[:1]) for index in replies)
    if not total.requests:
        total.cost = 0
    elif isinstance(candidate, Model):
        total.cost = candidate.cost_of(total.input_tokens, total.output_tokens)
    return total


def _tokens(data: object) -> int:
    return len(msgspec.json.encode(data)) // _BYTES_PER_TOKEN
