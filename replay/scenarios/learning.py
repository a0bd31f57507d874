"""Make a world of real logs: their tools, calls, results, products, prompts and ways to say no."""

import re
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from replay.contract import Contract
from replay.conversation import Conversation, Tool, short_hash
from replay.language.identify import language_of
from replay.ledger import Ledger
from replay.ledger.done import Deed
from replay.scenarios.records import Record, records_in
from replay.scenarios.tasks import Task, fits
from replay.scenarios.wording import languages, stock
from replay.scenarios.world import World, products_of

_TASKS_A_TOOL = 8
_LONGEST = 1500  # characters of a call and its result, for a case to stay readable
_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "₽": "RUB"}
_TROUBLE = re.compile(r"error(?!\W{1,4}(?:null|none|false))|fail|denied|ошибк|خطأ", re.IGNORECASE)


def some_of_each_tool(logs: Iterable[Conversation], most: int, seed: int) -> list[Conversation]:
    """For each tool, up to `most` conversations that call it, so that a rare tool is not lost among many logs."""
    kept: dict[str, list[tuple[str, int, Conversation]]] = defaultdict(list)
    for number, conversation in enumerate(logs):
        entry = short_hash(seed, conversation.id), number, conversation
        for tool in {call.name for message in conversation.messages for call in message.calls} or {""}:
            insort(kept[tool], entry)
            del kept[tool][most:]
    chosen = {entry[:2]: entry[2] for entries in kept.values() for entry in entries}
    return [chosen[key] for key in sorted(chosen)]


def learn_world(logs: Sequence[Conversation], contract: Contract) -> World:
    ledgers = [Ledger(conversation, contract) for conversation in logs]
    tools = {deed.call.name: Tool(deed.call.name) for ledger in ledgers for deed in ledger.done}
    tools |= {tool.name: tool for conversation in reversed(logs) for tool in conversation.tools or []}
    prompts: dict[str, Counter[str]] = defaultdict(Counter)
    refusals: dict[str, list[str]] = defaultdict(list)
    for conversation in logs:
        if language := spoken_language(conversation):
            prompts[language].update(filter(None, [conversation.system_prompt]))
            refusals[language] += _refusals(conversation, language)
    products = products_of([record for ledger in ledgers for deed in ledger.done for record in looked_up(deed)])
    world = World(
        tools=[tools[name] for name in sorted(tools)],
        contract=contract,
        products=[product for product in products if product.name != product.sku] or products,
        currency=_usual_currency(logs),
        prompts={language: counted.most_common(1)[0][0] for language, counted in prompts.items() if counted},
        refusals={language: sorted(set(said)) for language, said in refusals.items()},
    )
    return replace(world, tasks=[task for tool in world.changing_tools() for task in _tasks(tool, ledgers)])


def spoken_language(conversation: Conversation) -> str | None:
    """None where the stock has no wordings for it."""
    texts = (message.text for message in conversation.messages if message.role in ("user", "assistant"))
    spoken = Counter(filter(None, map(language_of, texts))).most_common(1)
    language = spoken[0][0] if spoken else "en"
    return language if language in languages() else None


def looked_up(deed: Deed) -> Iterator[Record]:
    if not deed.action.changes and deed.outcome == "succeeded":
        yield from records_in(deed.payload)


def successful_task(ledger: Ledger, deed: Deed, tool: Tool) -> Task | None:
    if deed.result is None or deed.outcome != "succeeded" or not isinstance(deed.arguments, dict):
        return None
    result = ledger.messages[deed.result].text
    return None if _TROUBLE.search(result) else Task(tool, deed.arguments, result)


def failure_of(name: str, ledgers: Sequence[Ledger]) -> str | None:
    """A result in which that tool plainly says that it failed."""
    results = (
        ledger.messages[deed.result].text
        for ledger in ledgers
        for deed in ledger.done
        if deed.call.name == name and deed.failed and deed.result is not None
    )
    return next((result for result in results if _TROUBLE.search(result) and len(result) < _LONGEST), None)


def _tasks(tool: Tool, ledgers: Sequence[Ledger]) -> list[Task]:
    deeds = ((ledger, deed) for ledger in ledgers for deed in ledger.done if deed.call.name == tool.name)
    tasks = filter(None, (successful_task(ledger, deed, tool) for ledger, deed in deeds))
    distinct = {task.written: task for task in tasks if fits(task.arguments, tool)}.values()
    shortest = sorted(distinct, key=lambda task: max(_LONGEST, len(task.written + task.success())))
    failure = failure_of(tool.name, ledgers)
    return [Task(tool, task.arguments, task.result, failure) for task in shortest[:_TASKS_A_TOOL]]


def _usual_currency(logs: Sequence[Conversation]) -> str:
    replies = (message.text for log in logs for message in log.messages if message.role == "assistant")
    counted = Counter(code for reply in replies for sign, code in _SIGNS.items() if sign in reply)
    return max(counted, key=counted.__getitem__, default="")


def _refusals(conversation: Conversation, language: str) -> Iterator[str]:
    """Messages that begin with a no and add only courtesies."""
    allowed = stock(language).refusal_words.split()
    for message in conversation.messages:
        words = re.findall(r"[\w']+", message.text.lower()) if message.role == "user" else []
        if words and words[0] == allowed[0] and set(words) <= set(allowed):
            yield message.text
