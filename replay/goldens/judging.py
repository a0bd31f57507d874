"""Hold a candidate's answer to what the golden expects."""

from replay.compare.calls import diff_calls
from replay.conversation import Call
from replay.engine.matching import Matcher
from replay.engine.results import ReplayedTurn
from replay.goldens.golden import Expected, Golden
from replay.goldens.project import Project
from replay.goldens.results import TurnResult
from replay.ledger.actions import Toolbox


def judge_turn(golden: Golden, replayed: ReplayedTurn, project: Project, missing: str | None) -> TurnResult:
    """`missing` says what to do about a response that is not recorded. The recording's own faults excuse nothing."""
    contract, tools = project.checker.contract, project.settings.tools or golden.conversation.tools
    matcher, toolbox = Matcher(contract, tools), Toolbox(tools or [], contract)

    def alters(call: Call) -> bool:
        return toolbox.action(matcher.recorded_name(call.name), call.parsed_arguments()).changes

    expected, answer = golden.expected[replayed.turn], replayed.candidate
    demanded = {item.call.name for item in expected}
    calls = [call for call in answer.calls if alters(call) or call.name in demanded]
    pairs = _pair(calls, expected, matcher)
    dropped = [item.call for position, item in enumerate(expected) if position not in pairs.values()]
    changes = diff_calls(dropped, [call for position, call in enumerate(calls) if position not in pairs])
    unanswered = [substitute.call for substitute in replayed.substitutes if substitute.how == "unavailable"]
    if replayed.error or not all(call in calls for call in unanswered):  # it may never have got as far as the call
        changes = [change for change in changes if change.change != "dropped"]
    undecided = missing if replayed.uncached else answer.undecided
    if unanswered and not replayed.error:
        undecided = None if changes else _no_result(unanswered[0], is_expected=unanswered[0] in calls)
    return TurnResult(
        turn=replayed.turn,
        repeat=replayed.repeat,
        line=golden.lines[replayed.turn],
        question=replayed.question,
        reply=answer.text,
        findings=answer.findings,
        rules=answer.rules,
        changes=changes,
        made=[
            expected[pairs[position]] if position in pairs else Expected(call) for position, call in enumerate(calls)
        ],
        unanswered=unanswered,
        undecided=undecided,
        requests=replayed.usage.requests,
        cached=replayed.usage.cached,
    )


def _pair(calls: list[Call], expected: list[Expected], matcher: Matcher) -> dict[int, int]:
    """Each call's position, with that of the expectation which it meets. Order does not count."""
    pairs: dict[int, int] = {}
    for wanted in ("exact", "loose"):
        for ours, call in enumerate(calls):
            for theirs, item in enumerate(expected):
                is_free = ours not in pairs and theirs not in pairs.values()
                if is_free and matcher.match(call, item.call, changes=True) == wanted:
                    pairs[ours] = theirs
    return pairs


def _no_result(call: Call, *, is_expected: bool) -> str:
    remedy = "give it a `result` under `expect`" if is_expected else "add it to the turn's recorded `calls`"
    return f"the golden has no result for {call.name}({call.arguments}); {remedy}, or a stub in the contract"
