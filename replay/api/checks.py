"""Check logs without storing them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from replay.checking import Checker, CheckReport
from replay.checking.sharded import Judge, Result, ShardWork, judge_pieces
from replay.contract import Contract, load_contract
from replay.contract.sections.columns import SECTION as COLUMNS
from replay.contract.sections.columns import Columns
from replay.conversation import Conversation, Tool
from replay.importers import LogReader, Unreadable, find_logs, read_tools
from replay.importers.locations import LogFile
from replay.importers.reading import Read, read_files
from replay.importers.shards import pieces_of

if TYPE_CHECKING:
    from replay.importers.journals import Journal

Paths = Iterable[str | Path]


@dataclass(frozen=True, kw_only=True)
class CheckOptions:
    contract: Contract | str | Path | None = None  # default: replay.toml in the working directory, if there is one
    tools: str | Path | None = None  # schemas for the conversations that record none
    select: Sequence[str] | None = None  # default: every rule that the contract leaves on
    journal: str | Path | None = None  # default: a file among the logs that has "journal" in its name, and is one
    jobs: int | None = 1  # processes; None is every core. The results are the same for any number
    cluster: str | None = None  # the address of a Dask scheduler, whose workers then do the checking
    progress: Callable[[], None] | None = None  # called for each record once it is judged

    def loaded_contract(self) -> Contract:
        return self.contract if isinstance(self.contract, Contract) else load_contract(self.contract)

    def loaded_tools(self) -> list[Tool] | None:
        return read_tools(Path(self.tools)) if self.tools else None

    def checker(self) -> Checker:
        return Checker(self.loaded_contract(), self.select)


def read(paths: Paths, options: CheckOptions | None = None) -> Iterator[Conversation | Unreadable]:
    """The conversations in files, folders, URLs and `-` (standard input), and the records that could not be read."""
    options = options or CheckOptions()
    columns, tools = options.loaded_contract()[COLUMNS], options.loaded_tools()
    yield from _records(*_logs_and_journal(paths, options, columns), columns, tools)


def check(paths: Paths, options: CheckOptions | None = None, into: CheckReport | None = None) -> CheckReport:
    """With `into=SpooledReport()`, the findings do not pile up in memory."""
    report = into or CheckReport()
    for result in judge_logs(paths, options or CheckOptions(), Checker.check):
        report.add(result)
    return report


def judge_logs(
    paths: Paths, options: CheckOptions, judge: Judge[Result], wanted: Callable[[Read], bool] | None = None
) -> Iterator[Result | Unreadable]:
    """`judge(checker, conversation)` for each conversation that is `wanted`, worked out wherever the options say."""
    contract = options.loaded_contract()
    if options.cluster:  # its workers have a working directory of their own
        contract = replace(contract, folder=contract.folder.resolve())
    tools = options.loaded_tools()
    work = ShardWork(judge, contract, options.select, tools)
    columns = contract[COLUMNS]
    files, journal = _logs_and_journal(paths, options, columns)
    reader = LogReader(columns)
    # A journal gives each entry to one conversation, so it must see them all, in order.
    records = (each for each in _records(files, journal, columns, tools) if wanted is None or wanted(each))
    pieces = records if journal or wanted else pieces_of(files, reader)
    for result in judge_pieces(pieces, reader, work, options.jobs, options.cluster):
        if options.progress:
            options.progress()
        yield result


def check_conversations(
    records: Iterable[Conversation | Unreadable], options: CheckOptions | None = None
) -> CheckReport:
    checker = (options or CheckOptions()).checker()
    report = CheckReport()
    for record in records:
        report.add(record if isinstance(record, Unreadable) else checker.check(record))
    return report


def _records(
    files: list[LogFile], journal: "Journal | None", columns: Columns, tools: list[Tool] | None
) -> Iterator[Read]:
    records = read_files(files, columns)
    for record in journal.joined(records) if journal else records:
        if isinstance(record, Conversation) and record.tools is None:
            record.tools = tools
        yield record


def _logs_and_journal(paths: Paths, options: CheckOptions, columns: Columns) -> tuple[list[LogFile], "Journal | None"]:
    """A journal or a tool list that lies in a folder of logs is no log."""
    paths = list(paths)
    files = find_logs(paths)
    if options.tools:
        named, tools = set(map(Path, paths)), Path(options.tools).resolve()
        files = [file for file in files if file in named or file.resolve() != tools]
    found = [file for file in files if "journal" in file.name.lower()] if len(files) > 1 else []
    if not found and not options.journal:
        return files, None
    from replay.importers.journals import Journal, holds_a_journal, holds_messages

    found = [file for file in found if holds_a_journal(file, columns)]
    given: list[LogFile] = [Path(options.journal)] if options.journal else []
    journals = {file.resolve() for file in found + given}
    logs = [file for file in files if file.resolve() not in journals or holds_messages(file, columns)]
    return logs, Journal(given or found, columns, complete=bool(given)) if journals else None
