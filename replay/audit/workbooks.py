"""The sheets of an xlsx workbook as tables."""

import csv
import io
import warnings
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from replay.errors import ReplayError
from replay.importers.streams import RECORD_BYTES

_UNPACKED_BYTES = 4 * RECORD_BYTES


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


def sheets_as_csv(path: Path) -> dict[str, bytes]:
    """Each sheet's name and cells, for the CSV reader to find the header in. A formula gives its saved result."""
    from openpyxl import load_workbook

    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > _UNPACKED_BYTES:
                raise ReplayError(f"{path}: it unpacks to over {_UNPACKED_BYTES >> 20} MB; save it as CSV")
        with (
            path.open("rb") as file,
            warnings.catch_warnings(action="ignore"),  # about styles and extensions, which hold no data
            closing(load_workbook(file, read_only=True, data_only=True)) as workbook,
        ):
            return {sheet.title: _as_csv(sheet) for sheet in workbook.worksheets}
    except (BadZipFile, KeyError, SyntaxError, TypeError, ValueError) as error:
        raise ReplayError(f"{path}: not a readable xlsx workbook: {error}") from error


def _as_csv(sheet: Any) -> bytes:
    sheet.reset_dimensions()  # some writers record a wrong size, which would cut the rows short
    text = io.StringIO()
    csv.writer(text).writerows(sheet.iter_rows(values_only=True))
    return text.getvalue().encode()
