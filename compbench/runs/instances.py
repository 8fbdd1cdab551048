"""A list of instances, as someone keeps it in a spreadsheet."""

import csv
import re
from pathlib import Path

from compbench.errors import UsageError
from compbench.work.registry import get_task
from compbench.work.splits import TRAIN_SEEDS
from compbench.work.suites import Suite

MAX_BYTES = 64_000_000

_SEPARATORS = ",;\t|"
# A spreadsheet may show 10007 as 10007.0 or 10,007. 10.007 could be a fraction, and is refused.
_SEED = re.compile(r"([0-9]{1,10})(?:[.,]00?)?|([0-9]{1,3}(?:[,'\s][0-9]{3}){1,3})(?:\.00?)?")


def read_instances(file: Path) -> Suite:
    rows, header = _table(file)
    task, seed = (_names(rows[header]).index(name) for name in ("task", "seed"))
    instances = []
    for number, row in enumerate(rows[header + 1 :], header + 2):
        cells = [cell.strip() for cell in row] + [""] * len(rows[header])
        if any(cells) and _names(row) != _names(rows[header]):
            try:
                if any(cells[len(rows[header]) :]):
                    raise UsageError("It has more cells than the header. Write seeds with no separator.")
                instances.append((get_task(cells[task].lower()).id, _seed(cells[seed])))
            except UsageError as error:
                raise UsageError(f"Row {number} of {file}: {error}") from None
    if not instances:
        raise UsageError(f"{file} lists no instances under its header.")
    return instances


def _table(file: Path) -> tuple[list[list[str]], int]:
    """The rows, read with the separator that gives a header, and which of them that is."""
    try:
        if file.stat().st_size > MAX_BYTES:
            raise UsageError(f"{file} is too large. A file of instances has at most {MAX_BYTES:,} bytes.")
        lines = file.read_text("utf-8-sig").splitlines(keepends=True)
        for separator in _SEPARATORS:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
            for number, names in enumerate(map(_names, rows)):
                if names.count("task") == names.count("seed") == 1:
                    return rows, number
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except (UnicodeError, csv.Error) as error:
        raise UsageError(f"Cannot read {file} ({error}). Save it as CSV in UTF-8.") from None
    raise UsageError(f"{file} has no header row with one column called task and one called seed.")


def _names(row: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in row]


def _seed(text: str) -> int:
    found = _SEED.fullmatch(text)
    if not found or (seed := int(re.sub(r"\D", "", found[1] or found[2]))) >= TRAIN_SEEDS.stop:
        raise UsageError(
            f"{text!r} is not a seed. Write a whole number from 0 to {TRAIN_SEEDS[-1]}, in digits alone."
        )
    return seed
