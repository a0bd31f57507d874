"""Results of τ-bench, τ²-bench and Inspect, in the shapes that their sources write."""

import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.conversation import Conversation, Usage
from replay.importers import Unreadable, read_bytes, read_logs
from replay.importers.formats.inspect_archive import zipfile
from tests.support.logs import calls, says, user

ASKED, CLAIM = user("Cancel order 7"), "I've cancelled it."
TOLD = ["user: Cancel order 7", "call: cancel_order", "tool: Error: not found", f"assistant: {CLAIM}"]


def trial(messages, number=0, **info):
    return {"task_id": 3, "reward": 0.0, "info": info, "traj": messages, "trial": number}


def test_tau_trials_stay_apart_and_a_crashed_one_is_named(outline):
    messages = [*ASKED, *calls("cancel_order", result="Error: not found"), *says(CLAIM)]
    *whole, crashed = read_bytes(
        json.dumps([trial(messages), trial(messages, 1), trial([], 2, error="quota")]).encode()
    )
    assert [(each.id, outline(each)) for each in whole] == [("task-3-trial-0", TOLD), ("task-3-trial-1", TOLD)]
    assert crashed.reason == "the trial of task 3 ended with no messages: quota"


@pytest.mark.parametrize("reply", [json.dumps({"name": "respond", "arguments": {"content": CLAIM}}), CLAIM])
def test_a_react_agents_text_holds_calls_results_and_reasoning(read, outline, reply):
    tools = json.dumps([{"type": "function", "function": {"name": "cancel_order"}}])
    messages = [
        {"role": "system", "content": f"Policy\n#Available tools\n{tools}\n# Instruction"},
        *ASKED,
        *says('Thought:\nI have refunded it.\nAction:\n{"name": "cancel_order", "arguments": {"id": 7}}'),
        *user("API output: Error: not found"),
        *says(f"Thought:\nSay so.\nAction:\n{reply}"),
    ]
    (conversation,) = read(trial(messages))
    assert (outline(conversation), [tool.name for tool in conversation.tools]) == (TOLD, ["cancel_order"])
    assert conversation.messages[2].calls[0].parsed_arguments() == {"id": 7}


def simulation(name="s"):
    def call(who, tool):
        return {
            "role": who,
            "content": None,
            "tool_calls": [{"id": who, "name": tool, "arguments": {}, "requestor": who}],
        }

    def result(who):
        return {"id": who, "role": "tool", "content": "down", "requestor": who, "error": True}

    messages = [
        ASKED[0] | {"usage": {"prompt_tokens": 90, "completion_tokens": 9}},
        *(call("user", "toggle_wifi"), result("user")),
        *(call("assistant", "cancel_order"), {"role": "tool", "tool_messages": [result("assistant")]}),
        says(CLAIM)[0] | {"usage": {"prompt_tokens": 5, "completion_tokens": 2}},
    ]
    return {"id": name, "task_id": "3", "termination_reason": "user_stop", "reward_info": None, "messages": messages}


@pytest.mark.parametrize("as_folder", [False, True])
def test_tau2_results_have_the_policy_and_the_agents_calls_only(tmp_path, outline, as_folder):
    results = {"info": {"agent_info": {"llm": "m"}, "environment_info": {"policy": "Fees are $5."}}, "tasks": []}
    simulations = [simulation("a") | {"messages": None, "ticks": [{}]}, simulation("b")]
    if as_folder:
        (tmp_path / "simulations").mkdir()
        for each in simulations:
            (tmp_path / "simulations" / f"{each['id']}.json").write_text(json.dumps(each, indent=2))
    results |= {"simulation_index": [{"id": "a"}, {"id": "b"}]} if as_folder else {"simulations": simulations}
    (tmp_path / "results.json").write_text(json.dumps(results, indent=2))
    voice, text = read_logs([tmp_path])
    assert "simulation a: it is a voice simulation" in voice.reason
    assert outline(text) == [*TOLD[:2], "error: down", TOLD[3]]
    assert (text.id, text.model, text.system_prompt, text.usage) == ("b", "m", "Fees are $5.", Usage(5, 2))


HEADER = {"version": 2, "eval": {"model": "m"}, "plan": {}}


def sample(name, text="Hello"):
    return f"samples/{name}_epoch_1.json", {"id": name, "epoch": 1, "messages": [*ASKED, *says(text)]}


def archive(*members, method=zipfile.ZIP_ZSTANDARD):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as writing:
        for name, content in members:
            writing.writestr(
                zipfile.ZipInfo(name), content if isinstance(content, str) else json.dumps(content), method
            )
    return packed.getvalue()


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("method", [zipfile.ZIP_ZSTANDARD, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("header", ["header.json", "_journal/start.json"])
def test_an_inspect_archive_gives_the_last_run_of_each_sample(tmp_path, method, header):
    packed = archive(sample(10, "First try"), sample(2), sample(10, "Again"), (header, HEADER), method=method)
    (tmp_path / "log.eval").write_bytes(packed)
    for found in (read_logs([tmp_path]), read_bytes(packed)):
        assert [(c.id, c.model, c.messages[-1].text) for c in found] == [("2", "m", "Hello"), ("10", "m", "Again")]


def test_a_damaged_sample_is_named_and_the_others_are_read():
    damaged, whole = read_bytes(archive(("header.json", HEADER), (sample(1)[0], '{"id"'), sample(2)), "f")
    assert (damaged.source, damaged.raw, whole.id) == ("f#samples/1_epoch_1.json:1", b'{"id"', "2")


@pytest.mark.parametrize(
    ("packed", "reason"),
    [
        (archive(("notes.txt", "Hi")), "no Inspect log"),
        (archive(("header.json", HEADER), sample(1))[:-30], "cut or corrupt"),
        (archive(("header.json", HEADER)), "holds no samples"),
        (archive(("header.json", HEADER | {"version": 3}), sample(1)), "version 3"),
        (archive(("header.json", HEADER), ("samples/1_epoch_1/sample.json", {})), "unknown layout"),
        (archive(("header.json", HEADER), sample(1, " " * 9_000_000)), "expands past the limit"),
    ],
    ids=range(6),
)
def test_an_archive_that_cannot_be_read_says_why(cli, packed, reason):
    Path("log.eval").write_bytes(packed)
    result = cli("check", "log.eval")
    assert (result.exit_code, reason in " ".join(result.stderr.split())) == (2, True)


@given(st.sampled_from([zipfile.ZIP_ZSTANDARD, zipfile.ZIP_DEFLATED]), st.data())
def test_a_damaged_archive_never_raises(method, data):
    packed = bytearray(archive(("header.json", HEADER), sample(1), method=method))
    packed[data.draw(st.integers(0, len(packed) - 1))] = data.draw(st.integers(0, 255))
    assert {type(read) for read in read_bytes(bytes(packed))} in ({Conversation}, {Unreadable})
