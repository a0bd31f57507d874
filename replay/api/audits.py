"""Audit a catalogue, alone or against logs."""

from collections.abc import Iterable
from pathlib import Path

from replay.api.checks import CheckOptions, Paths, read
from replay.audit.collisions import key_collisions
from replay.audit.contradictions import conflicting_descriptions, duplicate_skus
from replay.audit.filling import fill_rates
from replay.audit.items import Catalogue, read_items
from replay.audit.reading import catalogue_rows
from replay.audit.results import Audit, AuditSummary, Check, CheckName
from replay.audit.stated import StatedAttributes
from replay.audit.tool_results import ToolResults
from replay.checking.report import Problem
from replay.contract import Contract
from replay.contract.sections import attributes
from replay.conversation import Conversation
from replay.findings import decide
from replay.importers import Unreadable
from replay.language.stated.attributes import vocabulary
from replay.ledger import Ledger


def audit(
    path: str | Path,
    logs: Paths = (),
    options: CheckOptions | None = None,
    *,
    table: str | None = None,
    sku: str | None = None,
    details: bool = False,
) -> Audit:
    """Without `details`, the result has field names and counts, and no SKU or value."""
    options = options or CheckOptions()
    catalogue = read_items(catalogue_rows(Path(path), table, sku), sku)
    problems = [Problem(row.source, row.reason) for row in catalogue.unreadable]
    if not catalogue.active:
        problems.append(Problem(str(path), "the catalogue has no active items"))
    elif not any(item.sku for item in catalogue.items):
        problems.append(Problem(str(path), "no column holds SKUs, so duplicates were not sought; name it with --sku"))
    checks: dict[CheckName, Check] = {
        "duplicate-skus": duplicate_skus(catalogue),
        "key-collisions": key_collisions(catalogue),
        "conflicting-descriptions": conflicting_descriptions(catalogue),
    }
    conversations = 0
    if logs := list(logs):
        conversations, more = _against_logs(catalogue, read(logs, options), options.loaded_contract(), problems)
        checks |= more
        if not any(check.observations for check in more.values()):
            problems.append(Problem(str(logs[0]), "the logs hold no product row or attribute to compare"))
    defects = [defect for check in checks.values() for defect in check.defects]
    for defect in () if details else defects:
        defect.details = []
    fields, languages_from = fill_rates(catalogue)
    summary = AuditSummary(
        items=len(catalogue.items),
        active=len(catalogue.active),
        without_sku=sum(not item.sku for item in catalogue.items),
        other_rows=catalogue.notes,
        unreadable=len(catalogue.unreadable),
        conversations=conversations,
        activity_fields=catalogue.activity,
        languages_from=languages_from,
    )
    verdict = decide(failed=any(defect.severity == "error" for defect in defects), complete=not problems)
    return Audit(verdict, summary, fields, checks, problems)


def _against_logs(
    catalogue: Catalogue, records: Iterable[Conversation | Unreadable], contract: Contract, problems: list[Problem]
) -> tuple[int, dict[CheckName, Check]]:
    stated = StatedAttributes(catalogue, vocabulary(tuple(contract[attributes.SECTION].words.items())))
    results = ToolResults(catalogue)
    conversations = 0
    for record in records:
        if isinstance(record, Unreadable):
            problems.append(Problem(record.source, record.reason))
            continue
        conversations += 1
        ledger = Ledger(record, contract)
        if ledger.unchecked:
            problems.append(Problem(record.source, ledger.unchecked, record.id))
        stated.add(ledger)
        results.add(ledger)
    return conversations, {
        "attributes-without-field": stated.tally.check(),
        "tool-disagreements": results.tally.check(),
    }
