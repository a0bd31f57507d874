import csv
import json

import pytest
import sqlite_utils
from click.testing import CliRunner
from openpyxl import Workbook

from replay.api.audits import audit
from replay.cli import main
from replay.errors import ReplayError
from tests.support.logs import calls, log, says, user, write_jsonl

COLUMNS = ["SKU", "lang", "active", "price", "colour", "Colour", "headrest", "description"]
CELLS = [
    ["CH-1", "en", "yes", 145, "black", "", "no", "Holds 120 kg. Maximum load 150 kg."],
    ["CH-1", "ru", "yes", 145, "", "", "n/a", "Выдерживает 120 кг, весит 14 кг."],
    ["CH-2", "en", "yes", 0, "", "grey", "", "unknown"],
    ["ch 2", "en", "yes", 219, "", "", "yes", ""],
    ["CH-3", "en", "no", 99, "red", "", "", ""],
]
ROWS = [dict(zip(COLUMNS, cells, strict=True)) for cells in CELLS]


def as_csv(path):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["Spring catalogue"], [], COLUMNS, *CELLS, ["Total", "", "", 608]])


def as_xlsx(path):
    book = Workbook()
    book.active.append(["Read me first", "and then the next sheet"])
    sheet = book.create_sheet("Spring")
    for cells in [["Spring catalogue"], COLUMNS, *CELLS]:
        sheet.append(cells)
    book.save(path)


def as_sqlite(path):
    db = sqlite_utils.Database(path)
    db["orders"].insert_all([{"sku": "CH-1", "quantity": 2}] * 2)
    db["products"].insert_all({key.replace("Colour", "colour_"): value for key, value in row.items()} for row in ROWS)
    db.close()


WRITERS = {
    "csv": as_csv,
    "xlsx": as_xlsx,
    "db": as_sqlite,
    "json": lambda path: path.write_text(json.dumps({"data": {"products": ROWS}})),
    "jsonl": lambda path: write_jsonl(path, *ROWS),
}


def audited(tmp_path, rows, *logs):
    paths = [write_jsonl(tmp_path / "logs.jsonl", *logs)] if logs else []
    return audit(write_jsonl(tmp_path / "catalogue.jsonl", *rows), paths)


def defects(result, check):
    return {(each.kind, each.subject): each.count for each in result.checks[check].defects}


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_one_audit_and_is_left_alone(tmp_path, suffix):
    WRITERS[suffix](path := tmp_path / f"catalogue.{suffix}")
    before = path.read_bytes()
    result = audit(path)
    fields = {field.field: field for field in result.fields}
    assert (result.verdict, result.summary.items, result.summary.active) == ("fail", 5, 4)
    assert [fields[name].overall.rate for name in ("price", "colour", "headrest", "description")] == [1, 0.5, 0.5, 0.5]
    assert {code: fill.known for code, fill in fields["colour"].languages.items()} == {"en": 2, "ru": 0}
    headrest = fields["headrest"].overall
    assert (headrest.known, headrest.absent, headrest.not_applicable, headrest.not_in_source) == (1, 1, 1, 1)
    assert defects(result, "duplicate-skus") == {("rows-differ", ""): 1}
    assert defects(result, "conflicting-descriptions") == {("capacity", "description"): 1}
    assert result.checks["key-collisions"].findings == 1
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.mark.parametrize("output", ["text", "json"])
def test_contents_are_shown_only_on_request(tmp_path, output):
    as_csv(path := tmp_path / "catalogue.csv")
    plain, full = (CliRunner().invoke(main, ["audit", str(path), "--format", output, *o]) for o in ([], ["--details"]))
    assert (plain.exit_code, full.exit_code) == (1, 1)
    for content in ("CH-2", "150 kg"):
        assert (content in plain.output, content in full.output) == (False, True)


def test_languages_may_be_in_the_keys(tmp_path):
    rows = [{"sku": "A1", "name_en": "Desk", "name_ru": "Стол", "max_it": 3}, {"sku": "A2", "name_en": "Lamp"}]
    result = audited(tmp_path, rows)
    rates = {field.field: {code: fill.rate for code, fill in field.languages.items()} for field in result.fields}
    assert (result.verdict, rates) == ("pass", {"sku": {}, "name": {"en": 1, "ru": 0.5}, "max_it": {}})


def test_slips_collide_and_neighbours_do_not(tmp_path):
    keys = ["color", "colour", "length", "lenght", "weight", "height", "count", "county", "width_cm", "width_mm"]
    result = audited(tmp_path, [{"sku": "A1", "specs": dict.fromkeys(keys, 1)}])
    found = {subject for _, subject in defects(result, "key-collisions")}
    assert found == {"specs.color / specs.colour", "specs.length / specs.lenght"}


def test_logs_show_missing_fields_and_the_applications_faults(tmp_path):
    rows = [{"sku": "CH-340", "price": "145.00", "stock": 4, "colour": "black"}, {"sku": "CH-520", "price": 219}]
    returned = {"sku": "CH-340", "price": 154, "stock": 3, "specs": {"colour": None}}
    first = log(
        user("Tell me about the CH-340"),
        calls("get_product", {"sku": "CH-340"}, returned),
        says("The CH-340 is white, has a headrest, and holds 120 kg."),
    )
    second = log(
        user("What about the CH-520?"),
        calls("get_product", {"sku": "CH-520"}, {"sku": "CH-520", "price": 219}),
        calls("get_order", {}, {"lines": [{"sku": "CH-520", "price": 199}]}),
        says("It costs $219."),
    )
    result = audited(tmp_path, rows, first, second)
    assert {name for _, name in defects(result, "attributes-without-field")} == {"headrest", "weight or load"}
    severities = {(each.kind, each.subject): each.severity for each in result.checks["tool-disagreements"].defects}
    assert severities == {
        ("differs", "price"): "error",
        ("differs", "stock"): "warning",
        ("left-empty", "specs.colour"): "error",
    }
    assert result.checks["tool-disagreements"].findings == 3


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("sku,price\n", "no active items"),
        ("title,price\nDesk,3\n", "--sku"),
        ("sku,price\nA1,3\nA2,4,5\n", "3 cells under 2 columns"),
    ],
)
def test_what_was_not_checked_is_never_a_pass(tmp_path, text, reason):
    (path := tmp_path / "catalogue.csv").write_text(text)
    result = audit(path)
    assert result.verdict == "inconclusive"
    assert reason in result.problems[0].reason


def test_bad_input_names_its_cause(tmp_path):
    (broken := tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 and no more")
    db = sqlite_utils.Database(path := tmp_path / "shop.db")
    for table in ("chairs", "desks"):
        db[table].insert({"sku": table, "price": 1})
    db.close()
    for arguments, cause in [((broken,), "not a readable xlsx"), ((path,), "chairs, desks; choose one with --table")]:
        with pytest.raises(ReplayError, match=cause):
            audit(*arguments)
    assert audit(path, table="desks").verdict == "pass"


@pytest.mark.parametrize("written", [json.dumps(ROWS), json.dumps(ROWS, indent=2), json.dumps({"items": ROWS})])
@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("Here it is:\r\n```json\r\n", "\r\n```\r\n", "Markdown fence on line 2"),
        ("// exported today\n\n", "", "comment on line 1"),
        ("# spring, summer\n", "\n", "comment on line 1"),
    ],
)
def test_what_wraps_a_json_catalogue_is_named(tmp_path, before, after, cause, written):
    (path := tmp_path / "catalogue.json").write_text(before + written + after)
    with pytest.raises(ReplayError, match=cause):
        audit(path)
