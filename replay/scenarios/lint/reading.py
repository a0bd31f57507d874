"""Sort the files that lint is given into scenarios, goldens, catalogues and labels, and read each."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from replay.contract import Contract
from replay.conversation import Conversation, Message
from replay.errors import ReplayError
from replay.goldens import SUFFIX
from replay.goldens.layout import read_golden
from replay.importers import Unreadable, log_files
from replay.importers.records import file_of
from replay.ledger import Ledger
from replay.scenarios import LABELS_SUFFIX
from replay.scenarios.catalogues import read_catalogue
from replay.scenarios.lint.facts import read_facts
from replay.scenarios.lint.scenario import Scenario

ReadLogs = Callable[[list[Path]], Iterable[Conversation | Unreadable]]

_BESIDE_TEST_DATA = re.compile(r"^tools\.json$|prompt.*\.txt$", re.IGNORECASE)
_CATALOGUE_NAME = re.compile(r"(?:^|[\W_])(?:catalog(?:ue)?|products|price.?list)$", re.IGNORECASE)


def read_test_data(
    paths: Iterable[str | Path], catalogues: Iterable[Path], contract: Contract, read_logs: ReadLogs
) -> Iterator[Scenario | Unreadable]:
    named = list(map(Path, paths))
    inside = [golden for path in named if path.is_dir() for golden in sorted(path.rglob(f"*{SUFFIX}"))]
    files = [file for file in log_files(named) if not (file.is_dir() and any(file in one.parents for one in inside))]
    catalogues, plain = list(catalogues), []
    for file in dict.fromkeys([*inside, *files]):
        if file.name.endswith(SUFFIX):
            yield _golden(file, contract)
        elif file.name.endswith(LABELS_SUFFIX) or (_BESIDE_TEST_DATA.search(file.name) and file not in named):
            continue
        elif _CATALOGUE_NAME.search(file.stem) or file.suffix.lower() == ".xlsx":
            catalogues.append(file)
        else:
            plain.append(file)
    labelled = {str(file) for file in plain if file.name and file.with_suffix(LABELS_SUFFIX).is_file()}
    for record in read_logs(plain) if plain else ():
        is_labelled = file_of(record.source) in labelled
        yield record if isinstance(record, Unreadable) else Scenario(Ledger(record, contract), labelled=is_labelled)
    for file in {file.resolve(): file for file in catalogues}.values():
        yield _catalogue(file, contract)


def _golden(file: Path, contract: Contract) -> Scenario | Unreadable:
    try:
        golden = read_golden(file)
    except ReplayError as error:
        return Unreadable(str(file), str(error).removeprefix(f"{file}: "))
    return Scenario(Ledger(golden.conversation, contract), golden)


def _catalogue(file: Path, contract: Contract) -> Scenario:
    rows = read_catalogue(file)
    messages = [Message("tool", json.dumps(row, ensure_ascii=False, default=str)) for row in rows]
    catalogue = Scenario(Ledger(Conversation(file.name, messages, source=str(file)), contract), is_catalogue=True)
    if not any(read_facts(catalogue)):
        raise ReplayError(f"{file}: no record has a value under an id (`sku`, `id`), or a `price` under a `name`")
    return catalogue
