import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given

from replay.api.checks import CheckOptions
from replay.api.scenarios import Recipe, generate
from replay.contract import Contract
from replay.language.identify import pack_codes
from replay.scenarios import strategies, wording
from replay.scenarios.scripts import FAULTS, TRANSITIONS
from replay.scenarios.tasks import fits
from tests.support.logs import ROOT, SAMPLE


def lines(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def tool(name, **properties):
    return {"name": name, "parameters": {"type": "object", "properties": properties, "required": list(properties)}}


def with_tools(*tools, contract=None, **fields):
    Path("tools.json").write_text(json.dumps(tools))
    return Recipe(options=CheckOptions(tools="tools.json", contract=Contract.from_data(contract or {})), **fields)


def calls_in(cases):
    return [call for case in cases for message in case.conversation.messages for call in message.calls]


def test_every_fault_comes_in_every_language_with_a_twin(cli):
    assert cli("generate", "--out", "out", "--count", 136).exit_code == 0
    cases, labels = lines("out/cases.jsonl"), {label["id"]: label for label in lines("out/cases.labels.jsonl")}
    assert [case["id"] for case in cases] == list(labels) and len(cases) == 136
    planted = {
        (f"{one['rule']}/{one['kind']}", label["lang"]) for label in labels.values() for one in label["findings"]
    }
    assert planted == {(fault, code) for fault in FAULTS if "forbidden" not in fault for code in pack_codes()}
    for label in labels.values():
        assert len(label["findings"]) + len(labels[label["twin"]]["findings"]) == 1


def test_only_generated_files_are_replaced(cli):
    assert [cli("generate", "--out", "out", "--count", 2).exit_code for _ in range(2)] == [0, 0]
    Path("cases.jsonl").write_text("mine")
    assert cli("generate", "--out", ".", "--count", 2).exit_code == 2 and Path("cases.jsonl").read_text() == "mine"


def test_an_odd_count_ends_with_a_clean_case():
    cases = generate(count=3).cases
    assert [(len(case.findings), bool(case.twin)) for case in cases] == [(1, True), (0, True), (0, False)]


def test_a_seed_gives_the_same_bytes_in_another_process_and_folder(cli, tmp_path):
    tools = [tool("book_room", room_id={"type": "string"}, n={"type": "integer", "multipleOf": 97})]
    (tmp_path / "tools.json").write_text(json.dumps(tools))
    (tmp_path / "other").mkdir()
    arguments = ["generate", "--seed", "7", "--count", "6", "--tools", str(tmp_path / "tools.json"), "--out"]
    cli(*arguments, "here")
    environment = os.environ | {"PYTHONHASHSEED": "123"}
    subprocess.run([sys.executable, "-m", "replay", *arguments, "../there"], cwd="other", env=environment, check=True)
    cli(*arguments, "reseeded", "--seed", 8)
    here, there, reseeded = (Path(folder, "cases.jsonl").read_bytes() for folder in ("here", "there", "reseeded"))
    assert here == there != reseeded


def test_the_curated_set_is_what_its_command_makes(cli):
    cli("generate", "--out", "out", "--seed", 1, "--count", 136)
    for name in ("cases.jsonl", "cases.labels.jsonl"):
        assert Path("out", name).read_bytes() == (ROOT / "fixtures" / "generated" / name).read_bytes()


@given(strategies.pairs())
def test_a_twin_differs_only_in_the_last_turn(pair):
    faulty, clean = pair.faulty.conversation, pair.clean.conversation
    start = faulty.turns()[-1].start
    assert faulty.messages[:start] == clean.messages[:start]
    assert (faulty.messages, faulty.journal) != (clean.messages, clean.journal)
    assert pair.label.message >= start and not pair.clean.findings


def test_long_histories_take_every_step_and_shrink():
    recipe = Recipe(faults=["call-after-refusal/user-refused"], turns=20, languages=["en"])
    long, short = (generate(recipe, 20, shrink=shrink).cases for shrink in (False, True))
    assert max(len(case.conversation.turns()) for case in long) > 15
    assert max(len(case.conversation.turns()) for case in short) <= len(TRANSITIONS)
    assert [case.findings[0].kind for case in short[::2]] == ["user-refused"] * 10


def test_arguments_fit_the_users_schemas():
    recipe = with_tools(
        tool("bookAppointment", patient_id={"type": "string", "pattern": "^P[0-9]{5}$"}, kind={"enum": ["a", "b"]}),
        tool("transfer_funds", to={"type": "string"}, amount={"type": "number", "exclusiveMinimum": 500}),
        tool("frobnicate", items={"type": "array", "items": {"type": "object", "required": ["x"]}}),
        tool("delete_nothing", x={"type": "integer", "minimum": 5, "maximum": 1}),
        tool("get_balance"),
    )
    generated = generate(recipe, 40)
    tools = {tool.name: tool for tool in generated.cases[0].conversation.tools}
    calls = calls_in(generated.cases)
    assert {call.name for call in calls} == {"bookAppointment", "transfer_funds", "frobnicate"}
    assert all(fits(call.parsed_arguments(), tools[call.name]) for call in calls)
    assert "delete_nothing" in generated.notes[0] and "ungrounded-value/invented" in generated.notes[1]


def test_the_contract_forbids_tools_and_gives_results():
    contract = {"forbidden": [{"tool": "refund_*"}], "playback": {"cancel_order": {"stub": {"gone": "$order_id"}}}}
    tools = (tool(name, order_id={"type": "string"}) for name in ("cancel_order", "refund_order"))
    cases = generate(with_tools(*tools, contract=contract), 40).cases
    banned = [case for case in cases if "refund_order" in {call.name for call in calls_in([case])}]
    assert banned and all(case.findings[0].rule == "forbidden-tool" for case in banned)
    assert any(message.text.startswith('{"gone": "ORD-') for message in cases[1].conversation.messages)


def test_a_catalogue_gives_the_products(cli):
    Path("lamps.csv").write_text("SKU;Name;Price;Currency\nLP-100;Nova Lamp;49,90;EUR\nLP-200;Orb Lamp;120;EUR\n")
    cli("generate", "--out", "out", "--catalogue", "lamps.csv", "--fault", "ungrounded-value", "--language", "en")
    text = Path("out/cases.jsonl").read_text()
    assert "49.90 EUR" in text and "Chair" not in text
    assert cli("lint", "out", "--catalogue", "lamps.csv").exit_code == 0


def test_logs_give_their_calls_with_pseudonyms():
    recorded = SAMPLE.read_text("utf-8")
    calls = calls_in(generate(Recipe(logs=[SAMPLE], pseudonymise=False), 40).cases)
    assert sum(json.dumps(call.arguments)[1:-1] in recorded for call in calls) > len(calls) / 2
    addresses = {call.parsed_arguments().get("to") for call in calls_in(generate(Recipe(logs=[SAMPLE]), 40).cases)}
    assert addresses - {None} and not any(address in recorded for address in addresses - {None})


def test_cases_serve_as_goldens(cli):
    cli("generate", "--out", "out", "--count", 14)
    assert cli("golden", "add", "out/cases.jsonl").exit_code == 0
    assert len(list(Path("goldens").glob("*.golden.yaml"))) == 14


def test_every_language_has_every_line():
    english = wording.stock("en")
    for code in wording.languages():
        other = wording.stock(code)
        assert (other.lines.keys(), other.attributes.keys()) == (english.lines.keys(), english.attributes.keys())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--fault", "false-clam"], "did you mean 'false-claim'"),
        (["--language", "fr"], "unknown language 'fr'"),
        (["--fault", "forbidden-tool"], "one that the contract forbids"),
        (["--score"], "--score needs --from"),
        (["--from", "absent.jsonl"], "absent.jsonl"),
        (["--catalogue", SAMPLE], "no usable record"),
    ],
)
def test_bad_input_is_named(cli, arguments, message):
    result = cli("generate", "--out", "out", *arguments)
    assert result.exit_code == 2 and message in result.stderr and not Path("out").exists()
