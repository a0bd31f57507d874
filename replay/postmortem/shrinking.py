"""The smallest excerpt of a conversation in which the rule still finds the same fault."""

from collections import defaultdict

from msgspec.structs import replace

from replay.checking import Checker
from replay.conversation import Conversation, exchanges
from replay.findings import Finding


def smallest_excerpt(conversation: Conversation, finding: Finding, checker: Checker) -> list[int] | None:
    """The indexes of its messages, or None if the rule no longer finds the fault at all.

    The fault, its evidence and the request that it answers always stay. Of the rest, no message can be spared.
    """

    def shows_fault(groups: list[list[int]]) -> bool:
        indexes = sorted(index for group in groups for index in group)
        excerpt = replace(conversation, messages=[conversation.messages[index] for index in indexes])
        return any(
            (found.rule, found.kind, found.tool, found.span) == (finding.rule, finding.kind, finding.tool, finding.span)
            and indexes[found.message] == finding.message
            for found in checker.check(excerpt).findings
        )

    needed = essential(conversation, finding)
    groups = _inseparable(conversation)
    fixed = [group for group in groups if needed.intersection(group)]
    spare = [group for group in groups if not needed.intersection(group)]
    if not shows_fault(groups):
        return None
    size = len(spare)
    while size:
        before = len(spare)
        for start in reversed(range(0, before, size)):
            if shows_fault(fixed + (fewer := spare[:start] + spare[start + size :])):
                spare = fewer
        size = size // 2 if size > 1 else int(len(spare) < before)
    return sorted(index for group in fixed + spare for index in group)


def essential(conversation: Conversation, finding: Finding) -> set[int]:
    asked = (index for index in range(finding.message, -1, -1) if conversation.messages[index].role == "user")
    return {finding.message, *finding.evidence, next(asked, finding.message)}


def _inseparable(conversation: Conversation) -> list[list[int]]:
    """A call goes with its result: without it the excerpt would tell another story."""
    callers = {exchange.result: exchange.message for exchange in exchanges(conversation.messages)}
    groups = defaultdict(list)
    for index in range(len(conversation.messages)):
        groups[callers.get(index, index)].append(index)
    return list(groups.values())
