import json
import os
import shutil
from pathlib import Path

import pytest

from replay.api.checks import CheckOptions, check, check_conversations, read
from replay.checking.spool import SpooledReport
from replay.engine.judging import Referee
from replay.errors import ReplayError
from replay.parallel import Pool
from replay.parallel.crew import kept_crew
from replay.reports.json_stream import json_chunks
from replay.reports.json_text import to_json
from tests.support.logs import SAMPLE, SHARED, needs_shared, write_jsonl

CLAIMS = ("--select", "false-claim")


def process_of(_):
    return os.getpid()


def only_elsewhere(function):
    here = os.getpid()

    def guarded(*arguments, **named):
        assert os.getpid() != here
        return function(*arguments, **named)

    return guarded


@pytest.mark.parametrize("output", ["text", "json"])
def test_output_is_the_same_for_any_number_of_jobs(cli, orders, output):
    alone, shared = (cli("check", orders, *CLAIMS, "--format", output, "--jobs", jobs) for jobs in (1, 3))
    assert (shared.exit_code, shared.stdout, shared.stderr) == (1, alone.stdout, alone.stderr)
    assert shared.stdout.count("call-failed") == 40
    assert "orders.jsonl:61: unreadable" in shared.stderr


def test_ingest_stores_the_same_for_any_number_of_jobs(cli, orders):
    for jobs in (1, 2):
        cli("ingest", orders, *CLAIMS, "--jobs", jobs, "--db", f"{jobs}.db")
    for command in (["export"], ["list", "--limit", 0, "--format", "json"], ["list", "--unreadable"]):
        assert cli(*command, "--db", "1.db").stdout == cli(*command, "--db", "2.db").stdout
    assert len(cli("export", "--db", "2.db").stdout.splitlines()) == 120


def test_workers_follow_the_contract(cli, orders):
    Path("replay.toml").write_text('[[waivers]]\nconversation = "order-1110"\nreason = "known"\n')
    report = json.loads(cli("check", orders, *CLAIMS, "--jobs", 2, "--format", "json").stdout)
    assert (report["waived"], len(report["findings"])) == (1, 39)


def test_a_journal_reaches_the_workers():
    options = CheckOptions(select=["journal-mismatch"], jobs=2)
    report = check([SAMPLE.parent], options)
    assert report.findings
    assert report == check_conversations(read([SAMPLE.parent]), options)


def test_fragments_among_whole_conversations_are_assembled(orders):
    rows = [("user", "Cancel order 7."), ("assistant", "I've cancelled order 7.")]
    write_jsonl("rows.jsonl", *({"conversation_id": "split", "role": role, "text": text} for role, text in rows))
    first, second = Path("rows.jsonl").read_text().splitlines(keepends=True)
    lines = Path(orders).read_text().splitlines(keepends=True)
    Path(orders).write_text("".join([*lines[:5], first, *lines[5:], second]))
    options = CheckOptions(select=["false-claim"], jobs=2)
    report = check([orders], options)
    assert (report.summary.conversations, report.findings[-1].conversation) == (121, "split")
    assert report == check_conversations(read([orders]), options)


@needs_shared
def test_every_format_reads_the_same_in_shards():
    shutil.copytree(SHARED / "formats", "formats", ignore=shutil.ignore_patterns("public"))
    options = CheckOptions(select=["false-claim"], jobs=2)
    assert check(["formats"], options) == check_conversations(read(["formats"]), options)


def test_processes_start_only_where_they_pay():
    with Pool(process_of, jobs=2) as pool:
        assert set(pool.map(range(3))) == {os.getpid()}
        assert os.getpid() not in set(pool.map(range(20)))


def test_input_is_drawn_no_faster_than_results_are_taken():
    items = iter(range(10_000))
    with Pool(abs, jobs=2) as pool:
        assert next(pool.map(items)) == 0
    assert next(items) < 20


def test_a_killed_process_is_an_error_and_not_a_shorter_report():
    with pytest.raises(ReplayError, match="was killed"), Pool(os._exit, jobs=2) as pool:
        list(pool.map([1] * 8))


@pytest.mark.parametrize("held", [1, 7, 40, 1000])
def test_a_spooled_report_prints_what_a_plain_one_does(orders, monkeypatch, held):
    for module in ("checking.spool", "reports.json_stream"):
        monkeypatch.setattr(f"replay.{module}.HELD", held)
    options = CheckOptions(select=["false-claim"])
    for paths in ([orders], []):
        spooled = check(paths, options, SpooledReport())
        assert "".join(json_chunks(spooled.as_json())) == to_json(check(paths, options).as_json()) + "\n"


@pytest.mark.parametrize("how", [["--repeats", 2], ["--mode", "conversation"], ["--inject", "tool-failure"]])
def test_a_run_is_judged_the_same_in_other_processes(cli, monkeypatch, how):
    def report(jobs):
        arguments = ["--agent", "replay.demo.agent:v2", "--sample", 6, "--jobs", jobs, "--db", f"{jobs}.db"]
        return json.loads(cli("run", SAMPLE, *arguments, *how, *CLAIMS, "--format", "json").stdout) | {"usage": None}

    alone = report(1)
    monkeypatch.setattr("replay.engine.panel.TURNS_WORTH_A_PROCESS", 1)
    monkeypatch.setattr("replay.engine.judging.Referee._baseline", only_elsewhere(Referee._baseline))
    assert report(2) == alone
    assert alone["summary"]["turns"] > 1


def test_a_kept_crew_serves_one_pool_after_another():
    def processes():
        with Pool(process_of, jobs=2) as pool:
            return set(pool.map(range(40)))

    with kept_crew():
        kept = processes() | processes() | processes()
    assert len(kept) <= 2
    assert kept.isdisjoint({os.getpid(), *processes()})
