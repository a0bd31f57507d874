"""A call's arguments do not fit the tool's schema.

A tool that accepts such a call acts on something that nobody specified. This is a warning, since most tools reject the
call and the model tries again. A tool whose schema is absent, malformed or in another document is not checked.

Kinds:
    not-json     the arguments cannot be parsed
    missing      a required argument is absent
    unexpected   an argument that the schema rules out
    wrong-type   such as text for a number
    bad-value    outside an enumeration, a range or a pattern

Bad, where quantity is an integer:
    call:      create_quote({"sku": "CH-210", "quantity": "a dozen"})

Good:
    call:      create_quote({"sku": "CH-210", "quantity": 12})
"""

from collections.abc import Iterator

from replay.ledger import Ledger
from replay.rules import Fault, Observation, Rule, Sound
from replay.schemas import UnusableSchemaError, violations

_KINDS = {"required": "missing", "additionalProperties": "unexpected", "type": "wrong-type"}
_SHOWN = 3


def check(ledger: Ledger) -> Iterator[Observation]:
    schemas = {tool.name: tool.parameters for tool in ledger.conversation.tools or []}
    for deed in ledger.done:
        name = deed.call.name
        if not (schema := schemas.get(name)):
            continue
        if deed.arguments == deed.call.arguments:
            yield Fault(deed.message, "not-json", f"the arguments of {name} are not JSON", tool=name)
            continue
        try:
            found = violations(deed.arguments, schema)
        except UnusableSchemaError:
            continue
        if found:
            reason = "; ".join(violation.text for violation in found[:_SHOWN])
            yield Fault(deed.message, _KINDS.get(found[0].keyword, "bad-value"), reason, tool=name)
        else:
            yield Sound(deed.message)


RULE = Rule("invalid-arguments", "tool-obedience", "warning", check, __doc__)
