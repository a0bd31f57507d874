"""Replace what the source does not bear out with an honest notice, and keep the rest of the reply."""

from typing import NamedTuple

from msgspec.structs import replace

from replay.contract import Contract
from replay.contract.sections import attributes
from replay.conversation import Message
from replay.findings import Finding, Span
from replay.guard.cutting import Cutter, Offence, Rewritten
from replay.guard.offences import offences_of, source_findings
from replay.guard.pieces import Fact, facts_in, jointed, overlap, wordings
from replay.language.identify import language_of, pack_codes
from replay.language.stated.attributes import vocabulary
from replay.language.stated.clauses import Reply
from replay.language.stated.values import id_key, split_ids
from replay.language.typed import with_claims
from replay.ledger import Ledger
from replay.ledger.facts import read_facts
from replay.ledger.facts.subjects import Subjects
from replay.ledger.typed.claims import declared_in
from replay.privacy.edits import Edit, apply


class Mending(NamedTuple):
    before: str  # as the customer would have seen it; the spans index this
    after: str
    findings: list[Finding]
    offences: list[Offence]
    removed: list[Span]
    facts: list[Fact]

    def apportion(self, offences: list[Offence]) -> tuple[int, list[Fact]]:
        """How many facts the offences stand for, and the other facts."""
        unsupported, sound = 0, self.facts
        for span in dict.fromkeys(offence.span for offence in offences):
            is_value = any(offence.is_value for offence in offences if offence.span == span)
            around = [fact for fact in sound if overlap(fact.span, span)]
            blamed = [fact for fact in around if fact.is_value == is_value] or around
            unsupported, sound = unsupported + max(1, len(blamed)), [fact for fact in sound if fact not in blamed]
        return unsupported, sound

    def lost(self, fact: Fact) -> bool:
        """An id that still heads the sentence is not lost."""
        if not any(overlap(fact.span, span) for span in self.removed):
            return False
        words = self.before[slice(*fact.span)]
        return not (fact.is_value and f"{words}: " in self.after)


def mend_reply(ledger: Ledger, findings: list[Finding] | None = None) -> Mending:
    """Of the ledger's last message. Its `findings` by the source rules may be known already."""
    *history, reply = ledger.messages
    text = reply.text
    if (declared := declared_in(reply)) and not declared.broken:
        text, findings = declared.text.strip(), None  # their spans would move
        reply = Message("assistant", with_claims(text, declared.claims))
        ledger = Ledger(replace(ledger.conversation, messages=[*history, reply]), ledger.contract)
    language, facts = _language_of([text]), stated_facts(text, ledger.contract)
    findings = source_findings(ledger) if findings is None else findings
    if not (offences := offences_of(ledger, findings, language)):
        return Mending(text, text, findings, [], [], facts)
    subjects = Subjects(ledger.book(read_facts).recent(len(history), "tool"))
    cutter = Cutter(text, language, Reply(jointed(text, language)), facts, lambda words: _product_in(words, subjects))
    asked = [message.text for message in reversed(history) if message.role == "user"]
    after, removed = _rewrite(cutter, offences, wordings(_language_of([*asked[:3], text]))["notices"])
    return Mending(text, after, findings, offences, removed, facts)


def stated_facts(text: str, contract: Contract) -> list[Fact]:
    return facts_in(text, _language_of([text]), vocabulary(tuple(contract[attributes.SECTION].words.items())))


def _language_of(texts: list[str]) -> str:
    """That of the first text that shows one."""
    return next((code for code in map(language_of, texts) if code and code in pack_codes()), "en")


def _rewrite(cutter: Cutter, offences: list[Offence], notices: dict[str, str]) -> tuple[str, list[Span]]:
    """A notice stands where a whole sentence went; the others close the reply's statements. Each is given once."""
    text = cutter.text
    edits: list[Edit] = []
    removed: list[Span] = []
    given: set[str] = set()
    owed: dict[str, None] = {}
    for sentence in Reply(text).sentences:
        if not (own := [offence for offence in offences if overlap(offence.span, sentence)]):
            continue
        rewritten = cutter.rewrite(sentence, own)
        removed += rewritten.removed
        kinds = [offence.notice for offence in own]
        if rewritten.text:
            owed |= dict.fromkeys(kinds)
            edits.append(Edit(sentence, rewritten.bullet + rewritten.text))
        elif rewritten.subject or not (rewritten.bullet or kinds[0] in given):
            edits.append(Edit(sentence, _notice(rewritten, notices[_in_place(kinds[0], text[: sentence[0]])])))
            given.add(kinds[0])
        else:
            owed[kinds[0]] = None
            edits.append(Edit(_with_its_space(text, sentence), ""))
    closing = " ".join(notices["rest" if kind == "unknown" else kind] for kind in owed if kind not in given)
    return _with_closing(apply(text, edits).strip(), closing), removed


def _in_place(kind: str, earlier: str) -> str:
    """`That` points at the customer's question only at the reply's start."""
    return "rest" if kind == "unknown" and earlier.strip() else kind


def _notice(rewritten: Rewritten, notice: str) -> str:
    return rewritten.bullet + (f"{rewritten.subject}: {notice}" if rewritten.subject else notice)


def _with_its_space(text: str, sentence: Span) -> Span:
    start, end = sentence
    whole_line = text[start - 1 : start] == "\n" and text[end : end + 1] in ("\n", "")
    return (start - 1, end) if whole_line or text[start - 1 : start] == " " else sentence


def _with_closing(text: str, closing: str) -> str:
    """Before a closing question, and apart from a list or table."""
    if not (text and closing):
        return text or closing
    start, _ = Reply(text).sentences[-1]
    if start and text.endswith(("?", "؟")):
        return f"{text[:start]}{closing} {text[start:]}"
    return text + ("\n\n" if "\n" in text else " " if text.endswith((".", "!", "?", "؟")) else ". ") + closing


def _product_in(words: str, subjects: Subjects) -> str:
    """The retrieved product that the words name: by its id as they write it, or else by its name."""
    ids = (words[start:end] for start, end in split_ids(words)[0])
    if written := next((each for each in ids if subjects.with_id(id_key(each))), None):
        return written
    named = subjects.products_in(words)
    return next((record.names[0] if record.titled else record.label for record in named), "")
