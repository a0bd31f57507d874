"""Check logs without storing them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from replay.checking import Checker, CheckReport
from replay.contract import Contract, load_contract
from replay.conversation import Conversation
from replay.importers import Unreadable, read_logs, read_tools

Paths = Iterable[str | Path]


@dataclass(frozen=True, kw_only=True)
class CheckOptions:
    contract: Contract | str | Path | None = None  # default: replay.toml in the working directory, if there is one
    tools: str | Path | None = None  # schemas for the conversations that record none
    select: Sequence[str] | None = None  # default: every rule that the contract leaves on

    def checker(self) -> Checker:
        contract = self.contract if isinstance(self.contract, Contract) else load_contract(self.contract)
        return Checker(contract, self.select)


def read(paths: Paths, options: CheckOptions | None = None) -> Iterator[Conversation | Unreadable]:
    """The conversations in files, folders and `-` (standard input), and the records that could not be read."""
    tools = read_tools(Path(options.tools)) if options and options.tools else None
    for record in read_logs(paths):
        if isinstance(record, Conversation) and record.tools is None:
            record.tools = tools
        yield record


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
