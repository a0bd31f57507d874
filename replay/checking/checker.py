"""Run the selected rules over one conversation."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from replay.checking.evidence import to_finding
from replay.checking.masking import masker
from replay.contract import Contract
from replay.contract.sections import severity, waivers
from replay.conversation import Conversation
from replay.findings import Finding, RuleCount
from replay.ledger import Ledger
from replay.rules import Fault, Observation, Rule, Sound, Undecided, load_rule, rule_names


class Checked(Struct):
    """One conversation's results."""

    conversation: str
    source: str
    findings: list[Finding]
    rules: dict[str, RuleCount]
    user_turns: int
    tool_calls: int
    failed_calls: int
    waived: int
    unchecked: str | None  # why the rules could not judge it


class Checker:
    def __init__(self, contract: Contract | None = None, select: Iterable[str] | None = None) -> None:
        self.contract = contract or Contract()
        self._severities = self.contract[severity.SECTION]
        self._waivers = self.contract[waivers.SECTION]
        for name in [*self._severities, *(waiver.rule for waiver in self._waivers if waiver.rule)]:
            load_rule(name, self.contract)  # a misspelt rule is an error
        enabled = (name for name in rule_names(self.contract) if self._severities.get(name) != "off")
        self.rules = [load_rule(name, self.contract) for name in sorted(set(select or enabled))]

    def check(self, conversation: Conversation, within: range | None = None) -> Checked:
        """Judge the messages `within`, or all; the rest still serve as evidence."""
        ledger = Ledger(conversation, self.contract)
        checked = self.judge(ledger, within)
        vars(ledger).clear()  # its books point back at it, and would wait for the cycle collector
        return checked

    def judge(self, ledger: Ledger, within: range | None = None) -> Checked:
        scope = range(len(ledger.messages)) if within is None else within
        findings: list[Finding] = []
        counts: dict[str, RuleCount] = {}
        waived = 0
        unchecked = ledger.unchecked
        for rule in self.rules:
            observed = [observation for observation in rule.check(ledger) if observation.message in scope]
            if all(isinstance(observation, Sound) for observation in observed):
                counts[rule.name] = RuleCount(len(observed))
                continue
            faults = [fault for fault in observed if isinstance(fault, Fault)]
            unchecked = unchecked or _gap(rule, observed, ledger)
            raised = self._findings(rule, faults, ledger)
            kept = [finding for finding in raised if not any(waiver.covers(finding) for waiver in self._waivers)]
            counts[rule.name] = RuleCount(sum(not isinstance(one, Undecided) for one in observed), len(kept))
            waived += len(raised) - len(kept)
            findings += kept
        deeds = [deed for deed in ledger.done if deed.message in scope]
        return Checked(
            conversation=ledger.conversation.id,
            source=ledger.conversation.source,
            findings=sorted(findings, key=lambda finding: finding.message),
            rules=counts,
            user_turns=sum(message.role == "user" for message in ledger.messages[scope.start : scope.stop]),
            tool_calls=len(deeds),
            failed_calls=sum(deed.failed for deed in deeds),
            waived=waived,
            unchecked=unchecked,
        )

    def _findings(self, rule: Rule, faults: list[Fault], ledger: Ledger) -> list[Finding]:
        chosen = self._severities.get(rule.name)
        level = rule.severity if chosen is None or chosen == "off" else chosen
        seen: Counter[int] = Counter()
        findings = []
        for fault in faults:
            seen[fault.message] += 1
            findings.append(to_finding(fault, rule.name, level, seen[fault.message], ledger))
        return findings


def _gap(rule: Rule, observed: list[Observation], ledger: Ledger) -> str | None:
    for observation in observed:
        if isinstance(observation, Undecided):
            return f"{rule.name}, message {observation.message}: {ledger.book(masker)(observation.reason)}"
        if isinstance(observation, Fault) and observation.unsettled:
            return observation.unsettled
    return None
