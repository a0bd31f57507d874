import gzip
import json
import lzma
import sqlite3
import tarfile
import zipfile
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import fsspec
import pytest

from replay.api.checks import CheckOptions, check, read
from replay.errors import ReplayError
from replay.importers import read_logs
from replay.importers.locations import find_logs
from tests.support.logs import SAMPLE, log, says, user


@pytest.fixture
def bucket():
    storage = fsspec.filesystem("memory")
    storage.pipe("/logs/2026/a.jsonl.gz", gzip.compress(SAMPLE.read_bytes()))
    storage.pipe("/logs/README.md", b"no log")
    yield storage
    storage.rm("/logs", recursive=True)


@pytest.fixture
def site(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("place", ["logs", "logs/", "logs/*/*.gz", "logs/20*", "logs/2026/a.jsonl.gz"])
def test_a_url_names_a_file_a_folder_or_a_pattern(bucket, place):
    read = list(read_logs([f"memory:///{place}"]))
    assert [c.messages for c in read] == [c.messages for c in read_logs([SAMPLE])]
    assert read[1].source == "memory:///logs/2026/a.jsonl.gz:2"


def test_a_journal_in_a_remote_folder_is_found(bucket):
    bucket.pipe("/logs/journal.jsonl", SAMPLE.with_name("journal.jsonl").read_bytes())
    there, here = (check([at], CheckOptions(select=["journal-mismatch"])) for at in ("memory://logs", SAMPLE.parent))
    assert [finding.id for finding in there.findings] == [finding.id for finding in here.findings] != []


def test_a_remote_database_is_read(bucket):
    with closing(sqlite3.connect("chat.db")) as database:
        database.executescript("CREATE TABLE chat (role, text); INSERT INTO chat VALUES ('user', 'Hello')")
    bucket.pipe("/logs/chat.db", Path("chat.db").read_bytes())
    assert [c.messages[0].text for c in read_logs(["memory://logs/chat.db"])] == ["Hello"]


def test_a_signed_address_keeps_its_secret(site):
    Path("a.jsonl").write_bytes(SAMPLE.read_bytes())
    assert next(read_logs([f"http://{site}/a.jsonl?signature=s3cret"])).source == f"http://{site}/a.jsonl:1"
    (missing,) = read_logs([f"http://ana:s3cret@{site}/b.jsonl?signature=s3cret"])
    assert missing.source == f"http://{site}/b.jsonl"
    assert "s3cret" not in missing.reason


@pytest.mark.parametrize(("url", "cause"), [("memory://nothing", "not found"), ("nowhere://logs", "nowhere")])
def test_a_url_that_cannot_be_read_is_inconclusive(cli, url, cause):
    result = cli("check", url)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_the_marker_of_a_folder_is_no_log(bucket, monkeypatch):
    find = type(bucket).find
    with monkeypatch.context() as patched:
        patched.setattr(type(bucket), "find", lambda self, path: [*find(self, path), "/logs/2026/"])
        assert [str(file) for file in find_logs(["memory://logs"])] == ["memory:///logs/2026/a.jsonl.gz"]


def test_members_of_one_name_in_two_archives_are_both_read():
    for day in ("mon", "tue"):
        with zipfile.ZipFile(f"{day}.zip", "w") as archive:
            archive.writestr("chat.jsonl", json.dumps(log(user("Hi"), says("Hello"), id=day)))
    sources = [record.source for record in read(["zip://::mon.zip", "zip://::tue.zip"])]
    assert sources == ["zip://chat.jsonl::mon.zip:1", "zip://chat.jsonl::tue.zip:1"]


@pytest.mark.parametrize("member", ["*.jsonl", "chat.jsonl", "**/*.jsonl", ""])
def test_a_tar_member_is_found_without_its_leading_dot(member):
    with tarfile.open("logs.tar", "w") as archive:
        archive.add(SAMPLE, "./chat.jsonl")
    assert [c.id for c in read_logs([f"tar://{member}::logs.tar"])] == [c.id for c in read_logs([SAMPLE])]


def test_a_question_mark_in_a_key_is_part_of_its_name(bucket):
    bucket.pipe("/logs/export?day=2.jsonl", SAMPLE.read_bytes())
    assert "memory:///logs/export?day=2.jsonl" in map(str, find_logs(["memory://logs"]))


def test_a_remote_folder_with_no_log_is_named_as_one(bucket):
    bucket.pipe("/logs/notes/plan.md", b"no log")
    assert [record.reason for record in read_logs(["memory://logs/notes"])] == ["the folder holds no log files"]


def test_a_pattern_finds_hidden_files_only_if_it_has_their_dot(bucket):
    bucket.pipe("/logs/2026/.a.swp", b"no log")
    found = [[file.name for file in find_logs([f"memory://logs/2026/{pattern}"])] for pattern in ("*", ".a*")]
    assert found == [["a.jsonl.gz"], [".a.swp"]]


def test_keys_in_the_url_of_a_bucket_are_refused_and_not_shown():
    with pytest.raises(ReplayError, match="takes no keys") as refusal:
        find_logs(["s3://name:s3c/ret@logs/a.jsonl"])
    assert "s3c" not in str(refusal.value)


def test_a_packer_that_is_not_read_is_named(bucket):
    bucket.pipe("/logs/a.xz", lzma.compress(SAMPLE.read_bytes()))
    assert next(read_logs(["memory://logs/a.xz"])).reason.startswith("xz data; unpack it")
