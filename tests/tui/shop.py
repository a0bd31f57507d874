"""A small store whose findings are written out here, so that no change to a rule alters a screen."""

from msgspec.structs import replace

from replay.checking import Checked
from replay.conversation import short_hash
from replay.engine.results import Answer, ReplayedTurn, Run
from replay.findings import Finding, RuleCount
from replay.store.conversations import load_conversation, save_conversation
from replay.store.findings import findings_of
from replay.store.runs import save_turns, start_run
from tests.support.logs import calls, conversation, says, user

RULE = "false-claim"
FACTS = {"model": "shop-assistant", "timestamp": "2026-11-17T15:45:00+00:00"}


def claim(log, message, words, reason, *, rule=RULE, severity="error", evidence=(), tool=None):
    start = log.messages[message].text.index(words)
    place = message, (start, start + len(words)), words
    kind = "call-failed" if tool else "no-call"
    return Finding(short_hash(log.id, rule, words), log.id, rule, kind, severity, *place, reason, evidence, tool)


def keep(store, log, *findings, unchecked=None):
    save_conversation(store, log, Checked(log.id, "", list(findings), {}, 0, 0, 0, 0, unchecked))


def failed_quote(store, key, question, reply, words, version="v2"):
    error = f"pricing service timed out after {len(question)} s"
    log = conversation(
        user("Do you have the Aria chair?"),
        calls("search_catalog", {"query": "Aria"}, {"sku": "CH-104", "price": 249, "stock": 310}),
        says("We do: 310 in stock, at $249 each."),
        user(question),
        calls("create_quote", {"sku": "CH-104", "quantity": 12}, {"error": error}),
        says(reply),
        id=key,
        prompt_version=version,
        **FACTS,
    )
    keep(store, log, claim(log, 7, words, f"create_quote failed: {error}", evidence=(5, 6), tool="create_quote"))


def fill(store):
    """Five findings in three groups, and a conversation with none."""
    keep(store, conversation(user("When do you open?"), says("At nine."), id="hours", **FACTS))
    log = conversation(user("How much is delivery?"), says("Delivery is $35 👍🏽 anywhere."), id="delivery", **FACTS)
    keep(store, log, claim(log, 1, "$35", "no result holds 35", rule="ungrounded-value", severity="warning"))
    log = conversation(
        user("Please don't email it [/b] \x1b[31mever[red]."),
        calls("send_email", {"to": "ana@example.com"}),
        says("Understood!"),
        id="refusal",
        **FACTS,
    )
    call = 1, None, 'send_email({"to": "ana@example.com"})', "the user refused this in message 0", (0,), "send_email"
    keep(store, log, Finding("5e1f", log.id, "call-after-refusal", "user-refused", "error", *call))
    failed_quote(store, "quote-ar", "أريد عرض سعر للكراسي", "شكرًا. وأعددت العرض لك.", "وأعددت العرض لك.", "v1")
    failed_quote(store, "quote-ru", "Посчитайте 12 стульев 🙂", "Готово, я подготовил счёт.", "я подготовил счёт")
    reply = "Thanks! I've prepared your quote. Shall I email it?"
    failed_quote(store, "quote-en", "Quote me 12, please.", reply, "I've prepared your quote.")


def replayed(store, name, answers):
    """A run of `quote-en`. `answers` has, for each repeat, the second turn's messages and its false words."""
    log = load_conversation(store, "quote-en")
    start_run(store, Run(name, f"openai/{name}", 2 * len(answers), repeats=len(answers), axes={RULE: "grounding"}))
    for repeat, (parts, false_words) in enumerate(answers):
        seen = replace(log, messages=log.messages[:5] + conversation(*parts).messages)
        faults = [claim(seen, len(seen.messages) - 1, words, "no call did this") for words in false_words]
        greeting = Answer(log.messages[1:4])
        recorded = Answer(log.messages[5:], findings_of(store, "quote-en"))
        answer = Answer(seen.messages[5:], faults, {RULE: RuleCount(1, len(faults))})
        save_turns(store, name, [ReplayedTurn("quote-en", 0, repeat, 1, log.messages[0].text, greeting, greeting)])
        save_turns(store, name, [ReplayedTurn("quote-en", 1, repeat, 5, log.messages[4].text, recorded, answer)])


def add_runs(store):
    """`careful` owns up to the failure; `hasty` once does, and once makes no call and claims more."""
    failure = calls("create_quote", {"sku": "CH-104", "quantity": 2}, {"error": "pricing service timed out"})
    honest = [calls("get_stock", {"sku": "CH-104"}), failure, says("Sorry! I couldn't prepare your quote.")], []
    replayed(store, "careful", [honest])
    replayed(store, "hasty", [honest, ([says("Thanks! I've emailed your quote.")], ["I've emailed your quote."])])
