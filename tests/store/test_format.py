"""`format-1.sql` is a dump of a store that was written at format 1. It is never regenerated."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from replay.store import Store
from replay.store.migrations import APPLICATION_ID


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text("utf-8"))
        connection.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = 1")
    return path


def layout(path):
    with Store(path) as store:
        return {table.name: (table.columns_dict, {index.name for index in table.indexes}) for table in store.db.tables}


def test_a_change_to_the_tables_comes_with_a_migration(old, tmp_path):
    assert layout(old) == layout(tmp_path / "new.db")


def test_its_conversations_findings_and_runs_are_read(cli, old):
    (exported,) = map(json.loads, cli("export", "--db", str(old)).stdout.splitlines())
    assert exported["messages"][-1]["content"] == "I've sent your quote."
    assert "false-claim" in cli("show", "c1", "--db", str(old)).stdout
    assert "c1" in cli("diff", "next", "--db", str(old)).stdout
