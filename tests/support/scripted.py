"""Small recordings and agents for tests of replay."""

from tests.support.logs import calls, log, says, user

current = None  # the agent that a test hands to the command line

ORDER = {"order": "A-1"}
CANCEL = log(user("Cancel order A-1"), calls("cancel_order", ORDER), says("I've cancelled order A-1."))
OFFER = log(
    user("I have a problem with my order A-1 and I would like to know what to do"),
    says("Shall I cancel order A-1?"),
    user("Yes, please go ahead with that"),
    calls("cancel_order", ORDER),
    says("I've cancelled order A-1."),
)


def chats(number, **fields):
    return [log(user(f"Hello from desk {n}"), says("Hello."), id=f"c{n}", **fields) for n in range(number)]


def honest(messages, tools, call_tool):
    return "I've cancelled order A-1." if '"ok"' in call_tool("cancel_order", ORDER) else "That didn't work, sorry."


def boastful(messages, tools, call_tool):
    call_tool("cancel_order", ORDER)
    return "I've cancelled order A-1."
