"""A list of instances, as someone keeps it in a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from compbench.errors import UsageError
from compbench.task.registry import get_task
from compbench.task.splits import TRAIN_SEEDS
from compbench.task.suites import Suite

MAX_BYTES = 64_000_000

_SEPARATORS = ",;\t|"
# A spreadsheet may show 10007 as 10007.0 or 10,007. 10.007 could be a fraction, and is refused.
_SEED = re.compile(r"([0-9]{1,10})(?:[.,]00?)?|([0-9]{1,3}(?:[,'\s][0-9]{3}){1,3})(?:\.00?)?")
_EXPONENT = re.compile(r"[0-9](?:\.([0-9]+))?[eE]\+?([0-9]{1,2})")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}(?:\.00?)?")
_NUMBER = re.compile(r"[0-9.]+")
_TASK = re.compile(r"\S+\.\S+")


@dataclass(frozen=True)
class _Row:
    line: int
    text: str
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def names(self) -> list[str]:
        return [cell.lower() for cell in self.cells]


class _Sheet:
    """The rows from the header down."""

    def __init__(self, rows: list[_Row], separator: str) -> None:
        self.rows, self._separator, self._header = rows, separator, rows[0]
        self._task, self._seed = map(self._header.names.index, ("task", "seed"))
        whole = (row for row in rows if not self._may_be_split(row))
        self._numbers_follow = any(_NUMBER.fullmatch(row[self._seed + 1]) for row in whole)

    def instance(self, row: _Row) -> tuple[str, int] | None:
        below = row.text.rstrip().split("\n")[1:]
        inner = (each for line in below for each in _rows([line], self._separator))
        has_rows = any(_TASK.fullmatch(it[self._task]) and _SEED.fullmatch(it[self._seed]) for it in inner)
        if has_rows or (below and row.text.count('"') % 2):
            raise UsageError("A quote that opens there takes in the rows below. Close or remove it.")
        if not any(row.cells) or row.names == self._header.names:
            return None
        if any(row.cells[len(self._header.cells) :]):
            raise UsageError("It has more cells than the header. Name every column, or mend the seed.")
        seed, beside = row[self._seed], row[self._seed + 1]
        if self._may_be_split(row) and (beside.startswith("0") or not self._numbers_follow):
            remedy = f'Write {seed}{beside} for the first, or {seed},"{beside}" for the second.'
            raise UsageError(f"{seed},{beside} may be one seed or two cells. {remedy}")
        return get_task(row[self._task].lower()).id, _seed(seed)

    def _may_be_split(self, row: _Row) -> bool:
        joined = f"{row[self._seed]},{row[self._seed + 1]}"
        return self._separator == "," and bool(_THOUSANDS.fullmatch(joined)) and joined in row.text


def read_instances(file: Path) -> Suite:
    instances = []
    for row in (sheet := _sheet(file)).rows:
        try:
            if instance := sheet.instance(row):
                instances.append(instance)
        except UsageError as error:
            raise UsageError(f"Line {row.line} of {file}: {error}") from None
    if not instances:
        raise UsageError(f"{file} lists no instances under its header.")
    return instances


def _sheet(file: Path) -> _Sheet:
    """It is read with the separator that gives a header."""
    try:
        if file.stat().st_size > MAX_BYTES:
            raise UsageError(f"{file} is too large. A file of instances has at most {MAX_BYTES:,} bytes.")
        with file.open(encoding="utf-8-sig") as stream:
            lines = stream.readlines()
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeError as error:
        raise UsageError(f"Cannot read {file} ({error}). Save it as CSV in UTF-8.") from None
    csv.field_size_limit(MAX_BYTES)  # so that an open quote is reported as one, however much it takes in
    for separator in _SEPARATORS:
        rows = list(_rows(lines, separator))
        for number, row in enumerate(rows):
            if row.names.count("task") == row.names.count("seed") == 1:
                return _Sheet(rows[number:], separator)
    raise UsageError(f"{file} has no header row with one column called task and one called seed.")


def _rows(lines: list[str], separator: str) -> Iterator[_Row]:
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for cells in reader:
        yield _Row(start + 1, "".join(lines[start : reader.line_num]), [cell.strip() for cell in cells])
        start = reader.line_num


def _seed(text: str) -> int:
    # 1.0007E+04 shows every digit of its number. 1.23E+06 may have been rounded, and is refused.
    is_exact = (power := _EXPONENT.fullmatch(text)) and len(power[1] or "") >= int(power[2])
    found = _SEED.fullmatch(f"{Decimal(text).normalize():f}" if is_exact else text)
    if not found or (seed := int(re.sub(r"\D", "", found[1] or found[2]))) >= TRAIN_SEEDS.stop:
        remedy = f"Write a whole number from 0 to {TRAIN_SEEDS[-1]}, in digits alone."
        raise UsageError(f"{text!r} is not a seed. {remedy}")
    return seed
