import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from replay.api.checks import CheckOptions
from replay.api.storing import Store, ingest
from replay.errors import ReplayError
from tests.support.logs import log, says, user, write_jsonl

ONE_RULE = CheckOptions(select=["journal-mismatch"])
INGEST = ["ingest", "--db", "s.db", "--select", "journal-mismatch"]
KILLED_MIDWAY = """
import os, signal, sys
from replay.api import receipts
from replay.cli import main
save = receipts.save_revision
def save_or_die(store, conversation, *more):
    if conversation.id == "a250":
        os.kill(os.getpid(), signal.SIGKILL)
    return save(store, conversation, *more)
receipts.save_revision = save_or_die
main(sys.argv[1:])
"""


def logs(name):
    return write_jsonl(name, *(log(user(f"Hi {number}"), says("Hello"), id=f"{name}{number}") for number in range(300)))


def stored():
    with closing(sqlite3.connect("s.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        (rows,) = db.execute("SELECT count(*) FROM conversations").fetchone()
        assert db.execute("SELECT count(*) FROM search WHERE search MATCH 'hello'").fetchone() == (rows,)
        return rows


def test_a_killed_ingest_leaves_a_sound_store_and_the_next_completes_it(cli):
    Store("s.db").db.close()
    killed = subprocess.run([sys.executable, "-c", KILLED_MIDWAY, *INGEST, logs("a")])
    assert (killed.returncode, stored()) == (-signal.SIGKILL, 200)
    assert json.loads(cli(*INGEST, "a", "--format", "json").stdout)["stored"]["added"] == 100
    assert stored() == 300


def test_a_full_disk_is_named_and_the_next_ingest_completes(cli):
    with pytest.raises(ReplayError, match=r"s\.db: database or disk is full"), Store("s.db") as store:
        (pages,) = store.db.execute("PRAGMA page_count").fetchone()
        store.db.execute(f"PRAGMA max_page_count = {pages + 5}")
        ingest(store, [logs("a")], ONE_RULE)
    assert stored() < 300
    assert (cli(*INGEST, "a").exit_code, stored()) == (0, 300)


def test_two_ingests_create_and_share_one_store():
    commands = [[sys.executable, "-m", "replay", *INGEST, logs(name), logs("c")] for name in "ab"]
    running = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert ([process.wait() for process in running], stored()) == ([0, 0], 900)


def test_a_damaged_record_is_kept_for_inspection(cli):
    with Path(logs("a")).open("a") as file:
        file.write('{"messages": [{"role"')
    assert cli(*INGEST, "a").exit_code == 2
    (kept,) = json.loads(cli("list", "--unreadable", "--db", "s.db", "--format", "json").stdout)
    assert (kept["source"], kept["raw"]) == ("a:301", '{"messages": [{"role"')
