"""Check logs without storing them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from replay.checking import Checker, CheckReport
from replay.contract import Contract, load_contract
from replay.contract.sections.columns import SECTION as COLUMNS
from replay.contract.sections.columns import Columns
from replay.conversation import Conversation
from replay.importers import Unreadable, log_files, read_logs, read_tools

if TYPE_CHECKING:
    from replay.importers.journals import Journal

Paths = Iterable[str | Path]


@dataclass(frozen=True, kw_only=True)
class CheckOptions:
    contract: Contract | str | Path | None = None  # default: replay.toml in the working directory, if there is one
    tools: str | Path | None = None  # schemas for the conversations that record none
    select: Sequence[str] | None = None  # default: every rule that the contract leaves on
    journal: str | Path | None = None  # default: a file among the logs that has "journal" in its name, and is one

    def loaded_contract(self) -> Contract:
        return self.contract if isinstance(self.contract, Contract) else load_contract(self.contract)

    def checker(self) -> Checker:
        return Checker(self.loaded_contract(), self.select)


def read(paths: Paths, options: CheckOptions | None = None) -> Iterator[Conversation | Unreadable]:
    """The conversations in files, folders and `-` (standard input), and the records that could not be read."""
    options = options or CheckOptions()
    columns = options.loaded_contract()[COLUMNS]
    tools = read_tools(Path(options.tools)) if options.tools else None
    files, journal = _logs_and_journal(list(map(Path, paths)), options, columns)
    yield from journal.unreadable if journal else ()
    for record in read_logs(files, columns):
        if isinstance(record, Conversation):
            if journal:
                journal.attach(record)
            if record.tools is None:
                record.tools = tools
        yield record
    yield from journal.left_over() if journal else ()


def check(paths: Paths, options: CheckOptions | None = None) -> CheckReport:
    return check_conversations(read(paths, options), options)


def check_conversations(
    records: Iterable[Conversation | Unreadable], options: CheckOptions | None = None
) -> CheckReport:
    checker = (options or CheckOptions()).checker()
    report = CheckReport()
    for record in records:
        report.add(record if isinstance(record, Unreadable) else checker.check(record))
    return report


def _logs_and_journal(
    paths: list[Path], options: CheckOptions, columns: Columns
) -> tuple[list[Path], "Journal | None"]:
    """A journal or a tool list that lies in a folder of logs is no log."""
    files = log_files(paths)
    if options.tools:
        files = [file for file in files if file in paths or file.resolve() != Path(options.tools).resolve()]
    found = [file for file in files if "journal" in file.name.lower()] if len(files) > 1 else []
    if not found and not options.journal:
        return files, None
    from replay.importers.journals import Journal, holds_a_journal, holds_messages

    found = [file for file in found if holds_a_journal(file, columns)]
    given = [Path(options.journal)] if options.journal else []
    journals = {file.resolve() for file in found + given}
    logs = [file for file in files if file.resolve() not in journals or holds_messages(file, columns)]
    return logs, Journal(given or found, columns, complete=bool(given)) if journals else None
