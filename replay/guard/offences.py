"""Find the fragments of a reply that the source does not bear out, as narrowly as they can be told."""

from functools import lru_cache

from msgspec.structs import replace

from replay.checking import Checker
from replay.contract import Contract
from replay.contract.sections import severity
from replay.conversation import Message
from replay.findings import Finding, Span
from replay.guard.cutting import Offence
from replay.guard.pieces import jointed, overlap
from replay.language.stated.clauses import Reply
from replay.language.typed import shown_text
from replay.ledger import Ledger
from replay.ledger.facts.stated_attributes import judge_attributes

VALUES, ATTRIBUTES, CLAIMS = SOURCE_RULES = ("ungrounded-value", "ungrounded-attribute", "unverified-claim")

_AT_ODDS = ("contradicts", "wrong-value", "wrong-state", "adds-value", "malformed")  # the source does say something


def source_findings(ledger: Ledger) -> list[Finding]:
    """On the last message, with the contract's waivers and severities."""
    last = len(ledger.messages) - 1
    checker = _checker(ledger.contract)
    return checker.judge(ledger, range(last, last + 1)).findings if checker else []


def offences_of(ledger: Ledger, findings: list[Finding], language: str) -> list[Offence]:
    """A finding on `costs $145 and has a mesh back` is narrowed by judging the reply again in pieces."""
    placed = [(finding, finding.span) for finding in findings if finding.span]
    offences = [Offence(span, True, "figure") for finding, span in placed if finding.rule == VALUES]
    if len(offences) == len(placed):
        return offences
    *history, reply = ledger.messages
    pieces = Message("assistant", jointed(shown_text(reply.text), language))
    evidence = [replace(message, text="") if message.role == "assistant" else message for message in history]
    again = judge_attributes(Ledger(replace(ledger.conversation, messages=[*evidence, pieces]), ledger.contract))
    narrow = [said.span for said in again if said.fault]
    for finding, span in placed:
        notice = "differs" if finding.kind in _AT_ODDS else "unknown"
        if finding.rule == ATTRIBUTES or (finding.rule == CLAIMS and finding.kind == "adds-attribute"):
            offences += [Offence(part, False, notice) for part in _within(span, narrow)]
        elif finding.rule == CLAIMS and not _is_pinpointed(finding, span, offences, reply.text):
            offences.append(Offence(span, False, "figure" if finding.kind == "wrong-arithmetic" else notice))
    return offences


def _within(span: Span, narrow: list[Span]) -> list[Span]:
    return [part for part in narrow if overlap(part, span)] or [span]


def _is_pinpointed(finding: Finding, span: Span, offences: list[Offence], text: str) -> bool:
    """Whether the fault of a typed claim is a value in its wording that is being cut already."""
    if finding.kind not in ("adds-value", "wrong-value", "wrong-arithmetic"):
        return False
    reply = Reply(text)
    cut = {offence.span for offence in offences if offence.is_value}
    values = (value for sentence in reply.sentences for value in reply.values(sentence) if overlap(value.span, span))
    return any(value.span in cut and value.text in finding.reason for value in values)


@lru_cache(maxsize=16)
def _checker(contract: Contract) -> Checker | None:
    rules = [rule for rule in SOURCE_RULES if contract[severity.SECTION].get(rule) != "off"]
    return Checker(contract, rules) if rules else None
