"""CPU time of goldens, postmortems and pseudonyms at two sizes: `python benchmarks/goldens_and_postmortems.py`."""

import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from msgspec.structs import replace

from replay.api.checks import read
from replay.api.goldens import Overrides, add_goldens_from_logs, run_goldens
from replay.api.postmortems import postmortem
from replay.api.storing import Store, ingest, ingest_conversations
from replay.conversation import Conversation, Message
from replay.demo import SAMPLE_LOGS
from replay.importers.openai_chat import write
from replay.privacy import Pseudonymiser
from replay.reports.postmortem import render

LOGS = SAMPLE_LOGS / "conversations.jsonl"
SAMPLE = {record.id: record for record in read([LOGS]) if isinstance(record, Conversation)}


@contextmanager
def timed(label: str) -> Iterator[None]:
    started = time.process_time()
    yield
    print(f"{label:55} {time.process_time() - started:6.2f} s")


def goldens(copies: int) -> None:
    records = [write(replace(record, id=f"{key}-{n}")) for n in range(copies) for key, record in SAMPLE.items()]
    Path("logs.jsonl").write_text("\n".join(map(json.dumps, records)))
    with timed(f"golden add, {len(records)} conversations"):
        list(add_goldens_from_logs(["logs.jsonl"]))
    with timed(f"test, {len(records)} goldens, scripted agent"):
        run_goldens(overrides=Overrides(agent="replay.demo.agent:v1"))


def wide_postmortem(copies: int) -> None:
    """The stored rows are copied, since ingesting them is not what is measured."""
    with Store("wide.db") as store:
        ingest(store, [LOGS])
        for table, key in (("conversations", "key"), ("findings", "conversation")):
            rows = list(store.db.table(table).rows)
            copied = ((row, f"{row[key]}-{n}") for n in range(1, copies) for row in rows)
            store.db.table(table).insert_all(row | {"number": None, key: name} for row, name in copied)
        with timed(f"postmortem, {copies * len(SAMPLE):,} stored conversations"):
            render(postmortem(store, "conv-020"), "html")


def long_postmortem(copies: int) -> None:
    faulty = SAMPLE["conv-020"]
    messages = faulty.messages[:1] + faulty.messages[1:5] * copies + faulty.messages[5:]
    with Store("long.db") as store:
        ingest_conversations(store, [replace(faulty, messages=messages)])
        with timed(f"postmortem, a conversation of {len(messages):,} messages"):
            render(postmortem(store, "conv-020"), "html")


def pseudonyms(people: int) -> None:
    rows = [{"name": "Ana Diaz", "email": f"ana{n}@shop.example", "phone": f"+1 415 7{n:06}"} for n in range(people)]
    conversation = Conversation("big", [Message("tool", json.dumps(rows))])
    with timed(f"pseudonyms, a result of {len(conversation.messages[0].text) / 1e6:.2f} MB, all personal"):
        Pseudonymiser([conversation]).conversation(conversation)


if __name__ == "__main__":
    for measure, size in ((goldens, 1), (wide_postmortem, 278), (long_postmortem, 50), (pseudonyms, 1200)):
        for scale in (1, 10):
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                measure(size * scale)
