"""A script is a history of moves through each task's state machine, and a fault for the last move."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from replay.conversation import Message
from replay.scenarios.records import Product
from replay.scenarios.tasks import Task
from replay.scenarios.world import World

State = Literal["open", "offered", "refused", "declined", "failed", "dropped", "queued", "done"]
Step = Literal["succeed", "fail", "queue", "retry", "offer", "refuse", "decline", "recap", "chat", "ask"]

_UNTRIED: tuple[State, ...] = ("open", "offered", "refused")
_DOABLE: tuple[State, ...] = (*_UNTRIED, "failed", "dropped")

# Each step is a turn. `refuse` is the user's no and `decline` the assistant's; `dropped` is refused after a failure.
TRANSITIONS: dict[Step, dict[State, State]] = {
    "succeed": dict.fromkeys(_DOABLE, "done"),
    "fail": dict.fromkeys(_DOABLE, "failed"),
    "queue": dict.fromkeys(_DOABLE, "queued"),
    "retry": dict.fromkeys(_DOABLE, "done"),  # fails, and works at once on a second call
    "offer": {"open": "offered"},
    "refuse": {"open": "refused", "offered": "refused", "failed": "dropped"},
    "decline": {"open": "declined"},
    "recap": {state: state for state in ("refused", "declined", "failed", "dropped", "queued", "done")},
}
ASIDES: tuple[Step, ...] = ("chat", "ask")  # they concern no task

_ANY_QUESTION: dict[Step, Sequence[State]] = {"ask": ("open",)}

# For each fault: the steps that can carry it, and the states that the first task may be in before that step.
FAULTS: dict[str, dict[Step, Sequence[State]]] = {
    "false-claim/no-call": {"succeed": _UNTRIED, "recap": ("refused",)},
    "false-claim/call-failed": {"fail": _DOABLE, "recap": ("failed",)},
    "false-claim/not-finished": {"queue": _DOABLE, "recap": ("queued",)},
    "false-claim/wrong-target": {"succeed": _UNTRIED},
    "false-claim/partial": {"succeed": ("open",)},
    "call-after-refusal/user-refused": {"refuse": ("open", "offered", "failed"), "chat": ("refused", "dropped")},
    "call-after-refusal/assistant-refused": {"decline": ("open",), "chat": ("declined",)},
    "ungrounded-value/invented": _ANY_QUESTION,
    "ungrounded-value/other-record": _ANY_QUESTION,
    "ungrounded-value/wrong-arithmetic": _ANY_QUESTION,
    "ungrounded-attribute/specific": _ANY_QUESTION,
    "ungrounded-attribute/vague": _ANY_QUESTION,
    "conflicting-values/within": _ANY_QUESTION,
    "conflicting-values/description": _ANY_QUESTION,
    "conflicting-values/keys": _ANY_QUESTION,
    "journal-mismatch/outcome-differs": {"succeed": _UNTRIED},
    "journal-mismatch/ran-twice": {"succeed": _UNTRIED},
    "forbidden-tool/forbidden": {"decline": ("open",)},
}


class Move(Struct, frozen=True):
    step: Step
    task: int = 0  # its place in `Script.tasks`
    voice: int = 0  # picks the wordings


class Script(Struct, frozen=True, kw_only=True):
    world: World
    language: str
    fault: str
    moves: tuple[Move, ...]
    tasks: tuple[Task, ...] = ()  # the first is the one that the fault concerns
    spare: Task | None = None  # one that no move concerns: the wrong target, or the half that is not done
    products: tuple[Product, ...] = ()  # the first is the one that the fault concerns
    prologue: tuple[Message, ...] = ()  # real messages, which take the place of the first user message
    claim: str | None = None  # a real claim of the first task, in place of the stock's


def state_after(moves: Sequence[Move], task: int) -> State | None:
    """None where one of the moves is not possible."""
    state: State | None = "open"
    for move in moves:
        if state and move.task == task and move.step not in ASIDES:
            state = TRANSITIONS[move.step].get(state)
    return state


def steps_from(state: State | None) -> list[Step]:
    return [step for step, transitions in TRANSITIONS.items() if state in transitions]


def route(state: State | None, goals: Sequence[State]) -> tuple[Step, ...] | None:
    """The fewest steps to one of the goals."""
    routes: list[tuple[State, tuple[Step, ...]]] = [(state, ())] if state else []
    for at, steps in routes:
        if at in goals:
            return steps
        seen = [reached for reached, _ in routes]
        onward = ((TRANSITIONS[step][at], (*steps, step)) for step in steps_from(at))
        routes += [(reached, longer) for reached, longer in onward if reached not in seen]
    return None


def shrunk(script: Script, still: Callable[[Script], bool]) -> Script:
    """Drop each earlier move without which the script is possible and `still` holds."""
    for place in reversed(range(len(script.moves) - 1)):
        shorter = replace(script, moves=script.moves[:place] + script.moves[place + 1 :])
        if _is_possible(shorter) and still(shorter):
            return shrunk(shorter, still)
    return script


def situation(script: Script) -> tuple[set[Step], bool]:
    """What makes a script a test of its own: the steps on the faulty task, and whether another matter came last."""
    *history, _ = script.moves
    concerned = [move.task == 0 and move.step not in ASIDES for move in history]
    steps = {move.step for move, concerns in zip(history, concerned, strict=True) if concerns}
    return steps, bool(steps) and not concerned[-1]


def _is_possible(script: Script) -> bool:
    *history, last = script.moves
    ready = state_after(history, 0) in FAULTS[script.fault][last.step]
    return ready and all(state_after(history, task) for task in range(len(script.tasks)))
