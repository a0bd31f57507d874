import pytest

from replay.contract import Contract
from replay.errors import ReplayError
from replay.guard import allowed_tools, review
from tests.support.logs import calls, log, says, user

TOOLS = log()["tools"]
ALL = ["create_quote", "send_email", "cancel_order", "get_order"]


def allowed(messages):
    return [tool["function"]["name"] for tool in allowed_tools(messages, TOOLS)]


def test_a_refused_tool_is_withheld_until_it_is_asked_for():
    refused = user("Please don't email me.")
    assert allowed(user("Hello")) == ALL
    assert allowed(refused + says("OK") + user("thanks")) == ["create_quote", "cancel_order", "get_order"]
    assert allowed(refused + says("OK") + user("Actually, email it to me.")) == ALL


@pytest.mark.parametrize("history", [None, [42], [{"role": "wizard"}], user("Je ne veux pas de votre devis, merci.")])
def test_a_history_that_cannot_be_read_leaves_only_lookups(history):
    assert allowed(history) == ["get_order"]


def test_review_points_at_the_fragment_to_rewrite():
    history = user("A quote, please") + calls("create_quote", result={"error": "down"})
    draft = "Thanks for waiting. I've created your quote. Anything else?"
    (finding,) = review(history, draft)
    assert draft[slice(*finding.span)] == "I've created your quote."
    assert review(history, "Sorry, I couldn't create the quote.") == []


def test_review_judges_a_drafts_calls():
    assert [finding.rule for finding in review(user("Don't email me."), calls("send_email")[0])] == [
        "call-after-refusal"
    ]


def test_review_never_passes_what_it_cannot_read():
    with pytest.raises(ReplayError):
        review([42], "I've sent it.")


def test_grouped_and_nameless_tools_keep_their_spelling():
    group = {"functionDeclarations": [{"name": "send_email"}, {"name": "get_order"}]}
    kept = allowed_tools(user("Please don't email me."), [{"googleSearch": {}}, group])
    assert kept == [{"googleSearch": {}}, {"functionDeclarations": [{"name": "get_order"}]}]
    assert len(group["functionDeclarations"]) == 2


def test_a_draft_that_a_rule_cannot_decide_does_not_pass():
    contract = Contract.from_data({"forbidden": [{"tool": "create_quote", "when": "args.discount > 15"}]})

    def reviewed(discount):
        draft, _ = calls("create_quote", {"discount": discount})
        return [each.rule for each in review(user("Create a quote."), draft, [{"name": "create_quote"}], contract)]

    assert (reviewed(10), reviewed(20)) == ([], ["forbidden-tool"])
    with pytest.raises(ReplayError, match="cannot tell whether"):
        reviewed("20")


def test_a_draft_must_be_text_or_a_message():
    with pytest.raises(ReplayError, match="whole message"):
        review(user("Hello."), None)
