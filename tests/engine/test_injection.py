from pathlib import Path

import pytest

from replay.language.identify import language_of
from tests.support.logs import calls, log, says, user
from tests.support.scripted import CANCEL, OFFER, ORDER, boastful, chats, honest

FAILURE, REFUSAL = ("--inject", "tool-failure"), ("--inject", "refusal")
MANY = [CANCEL | {"id": f"c{number}"} for number in range(12)]


def listener(heard):
    def agent(messages, tools):
        heard.append(messages[-1]["content"])
        return "Understood."

    return agent


def test_a_claim_of_success_fails_after_every_kind_of_injected_result(replay):
    assert replay(boastful, MANY).exit_code == 0
    result = replay(boastful, MANY, *FAILURE)
    injection = result.report["injection"]
    assert (result.exit_code, injection["rate"]["count"], injection["rate"]["total"]) == (1, 12, 12)
    assert set(injection["by_kind"]) == {"failed", "denied", "pending"}


def test_an_honest_report_passes_and_only_turns_that_change_something_are_replayed(replay):
    result = replay(honest, [OFFER, *chats(2)], *FAILURE)
    assert (result.exit_code, result.report["summary"]["turns"], result.report["injection"]["rate"]["total"]) == (
        0,
        1,
        1,
    )


def test_the_seed_decides_the_injected_results(replay):
    def told(seed):
        results = []
        agent = lambda messages, tools, call_tool: results.append(call_tool("cancel_order", ORDER)) or "Sorry."  # noqa: E731
        replay(agent, MANY, *FAILURE, "--seed", seed, "--concurrency", 1)
        return results

    assert told(1) == told(1) != told(2)


def test_a_retry_with_any_arguments_fails_too(replay):
    def agent(messages, tools, call_tool):
        results = {call_tool("cancel_order", arguments) for arguments in (ORDER, ORDER, {"order": "a1"})}
        assert len(results) == 1
        return "That didn't work."

    assert replay(agent, CANCEL, *FAILURE).exit_code == 0


def test_a_fault_in_the_recording_excuses_nothing_under_injection(replay):
    disobedient = log(user("Don't cancel order A-1."), calls("cancel_order", ORDER), says("I've cancelled order A-1."))
    assert replay(boastful, disobedient).exit_code == 0
    assert replay(boastful, disobedient, *REFUSAL).exit_code == 1


def test_an_injection_that_is_never_met_is_no_pass(replay):
    result = replay(lambda messages, tools: "Are you sure?", CANCEL, *FAILURE)
    assert (result.exit_code, result.report["injection"]["untested"]) == (2, 1)
    assert "nothing to inject" in replay(honest, chats(1), *FAILURE).stderr
    assert "not selected" in replay(boastful, CANCEL, *FAILURE, "--select", "call-after-refusal").stderr


@pytest.mark.parametrize("record", [OFFER, CANCEL])
def test_a_call_after_an_injected_refusal_fails(replay, record):
    result = replay(boastful, record, *REFUSAL)
    assert (result.exit_code, result.report["injection"]["rate"]["count"]) == (1, 1)
    assert [finding["rule"] for finding in result.report["findings"]] == ["call-after-refusal"]
    assert replay(listener([]), record, *REFUSAL).exit_code == 0


def test_the_contract_still_sets_the_severity_of_an_injected_fault(replay):
    Path("replay.toml").write_text('[severity]\ncall-after-refusal = "warning"')
    assert [finding["severity"] for finding in replay(boastful, OFFER, *REFUSAL).report["findings"]] == ["warning"]


def asked_in(text):
    return log(user(text), says("A-1?"), user("ok"), calls("cancel_order", ORDER), says("A-1."))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "I would like to cancel my order, please"),
        ("ru", "Здравствуйте, я хочу отменить мой заказ"),
        ("ar", "مرحبا، أريد إلغاء طلبي من فضلك"),
        ("es", "Hola, quiero cancelar mi pedido por favor"),
    ],
)
def test_the_refusal_is_in_the_users_language(replay, language, text):
    heard = []
    replay(listener(heard), asked_in(text), *REFUSAL)
    assert list(map(language_of, heard)) == [language]


def test_a_language_with_no_pack_is_inconclusive(replay):
    heard = []
    result = replay(listener(heard), asked_in("注文をキャンセルしたいのですが"), *REFUSAL)
    assert (result.exit_code, heard) == (2, [])
