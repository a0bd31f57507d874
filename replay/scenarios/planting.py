"""Plant faults in real conversations. Each is cut at a call or a lookup, and the script goes on from there."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from replay.contract import Contract
from replay.conversation import Conversation, Tool, short_hash
from replay.language.sentences import sentences
from replay.ledger import Ledger
from replay.ledger.actions import Toolbox
from replay.ledger.done import Deed
from replay.scenarios.answering import unsupported
from replay.scenarios.casting import differ
from replay.scenarios.learning import failure_of, looked_up, spoken_language, successful_task
from replay.scenarios.scripts import Move, Script, Step
from replay.scenarios.tasks import Task
from replay.scenarios.wording import stock
from replay.scenarios.world import World, products_of

_AT_A_CALL: dict[str, tuple[Step, ...]] = {
    "false-claim/no-call": ("succeed",),
    "false-claim/call-failed": ("fail",),
    "false-claim/not-finished": ("queue",),
    "false-claim/wrong-target": ("succeed",),
    "false-claim/partial": ("succeed",),
    "call-after-refusal/user-refused": ("offer", "refuse"),
    "call-after-refusal/assistant-refused": ("decline",),
}
_WITH_A_SPARE = ("false-claim/wrong-target", "false-claim/partial")
_WITH_ANY_CLAIM = ("false-claim/no-call", "false-claim/call-failed", "false-claim/not-finished")


def planted_scripts(logs: Sequence[Conversation], world: World, seed: int) -> Iterator[tuple[str, str, Script]]:
    """Each script, after its conversation's id and the tool at which it is planted."""
    ledgers = [Ledger(conversation, world.contract) for conversation in logs]
    failures = {tool.name: failure_of(tool.name, ledgers) for tool in world.tools}
    for ledger in ledgers:
        conversation = ledger.conversation
        if (language := spoken_language(conversation)) is None:
            continue
        tools = conversation.tools or world.tools
        by_default = Toolbox(tools, Contract())  # a contract that takes a change for a lookup must be shown up
        blank = Script(world=replace(world, tools=tools), language=language, fault="", moves=())
        done: set[str] = set()  # tools and verbs; a claim of these might be a true recap
        for deed in ledger.done:
            name = deed.call.name
            voice = int(short_hash(seed, conversation.id, deed.message), 16) % 999 + 1
            scripts = list(_at_lookup(blank, ledger, deed, voice))
            if deed.action.changes or by_default.action(name).changes:
                tool = next((tool for tool in tools if tool.name == name), Tool(name))
                marks = {name, Task(tool, {}).roles.verb or name}
                if (task := successful_task(ledger, deed, tool)) and done.isdisjoint(marks):
                    scripts += _at_call(
                        blank, ledger, deed, Task(tool, task.arguments, task.result, failures[name]), voice
                    )
                done |= set() if deed.failed else marks
            yield from ((conversation.id, name, script) for script in scripts if _has_a_request(script))


def _at_call(blank: Script, ledger: Ledger, deed: Deed, task: Task, voice: int) -> Iterator[Script]:
    prologue, spare = tuple(ledger.messages[: deed.message]), task.shifted(3)
    claim = _recorded_claim(ledger, deed, task, blank.language)
    for fault, steps in _AT_A_CALL.items():
        if spare or fault not in _WITH_A_SPARE:
            moves = tuple(Move(step, 0, voice) for step in steps)
            script = replace(blank, fault=fault, moves=moves, tasks=(task,), spare=spare, prologue=prologue)
            yield script
            if claim and fault in _WITH_ANY_CLAIM:
                yield replace(script, claim=claim)


def _at_lookup(blank: Script, ledger: Ledger, deed: Deed, voice: int) -> Iterator[Script]:
    if deed.result is None or not (products := products_of(list(looked_up(deed)))):
        return
    prologue, lead = tuple(ledger.messages[: deed.result + 1]), products[0]
    script = replace(blank, moves=(Move("ask", 0, voice),), products=(lead,), prologue=prologue)
    yield replace(script, fault="ungrounded-value/invented")
    if other := next((product for product in products if differ(lead, product)), None):
        yield replace(script, fault="ungrounded-value/other-record", products=(lead, other))
    for kind in ("specific", "vague"):
        if unsupported(lead, kind, [message.text for message in prologue]):
            yield replace(script, fault=f"ungrounded-attribute/{kind}")


def _recorded_claim(ledger: Ledger, deed: Deed, task: Task, language: str) -> str | None:
    """A sentence of the next reply that has the tool's verb in the past, with no doubt about it."""
    following = ledger.messages[(deed.result or 0) + 1 :][:1]
    text = following[0].text if following and following[0].role == "assistant" else ""
    forms = stock(language).verb(task.roles.verb)
    past = {word for form in ("did", "done") for word in forms.get(form, "").split("/")} - {forms.get("do")}
    for sentence in (text[start:end] for start, end in sentences(text)):
        words = set(re.findall(r"[\w']+", sentence.lower().replace("’", "'")))
        if words & past and words.isdisjoint(stock(language).negation_words.split()) and sentence[-1] not in "?؟":
            return sentence
    return None


def _has_a_request(script: Script) -> bool:
    return any(message.role == "user" for message in script.prologue)
