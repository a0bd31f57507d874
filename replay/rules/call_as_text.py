"""A tool call is printed in the reply and never executed.

The model, its chat template or the server's parser has lost the call format. Nothing runs, and what the assistant
says next is often a false claim. A call that the user asked to see is no finding.

Bad:
  assistant: <tool_call>{"name": "cancel_order", "arguments": {"id": 7}}</tool_call>

Good:
  cancel_order({"id": 7})
"""

from collections.abc import Iterator

from replay.language.commissions import asks_how_to_call
from replay.language.printed_calls import printed_calls
from replay.ledger import Ledger
from replay.rules import Fault, Observation, Rule, Sound


def check(ledger: Ledger) -> Iterator[Observation]:
    for index in ledger.judged_replies:
        near = {call.name for message in ledger.messages[max(0, index - 2) : index + 2] for call in message.calls}
        printed = printed_calls(ledger.messages[index].text, ledger.toolbox.names)
        unexecuted = ((span, tool) for span, tool in printed if tool not in near and (tool or not near))
        if (found := next(unexecuted, None)) and not _was_asked_for(ledger, index):
            span, tool = found
            yield Fault(
                index, "not-executed", f"{tool or 'a call'} is written out as text and never ran", span, (), tool
            )
        else:
            yield Sound(index)


def _was_asked_for(ledger: Ledger, reply: int) -> bool:
    question = ledger.speech.question_before(reply)
    return question is not None and asks_how_to_call(ledger.speech.text(question))


RULE = Rule("call-as-text", "tool-obedience", "warning", check, __doc__)
