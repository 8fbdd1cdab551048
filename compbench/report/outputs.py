"""A report's files: its HTML, Markdown and CSV, and writing them without harm to any other."""

import csv
import io
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from compbench.errors import UsageError
from compbench.report.cells import Table
from compbench.report.format import RANGE, Figure, Report
from compbench.report.tables import sections

# The colon, the at sign and "www." are what GitHub makes links of.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_FORMULA = re.compile(r"\s*[=+\-@]")


def html(report: Report) -> str:
    """One file that needs no other."""
    from compbench.report.plots import plots  # brings in matplotlib, which the other outputs do without

    source, style = ((files(__package__) / name).read_text("utf-8") for name in ("page.html", "page.css"))
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    page = jinja.from_string(source)
    return page.render(report=report, sections=sections(report), plots=plots(report), style=style)


def markdown(report: Report) -> str:
    blocks = ["# compbench report", *(f"> **Warning:** {_escaped(text)}" for text in report.warnings)]
    for title, tables in sections(report).items():
        blocks.append(f"## {_escaped(title)}")
        for table in tables:
            blocks += [f"### {table.title}", table.note, _table(table)]
    return "\n\n".join(blocks) + "\n"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _table(table: Table) -> str:
    rule = ["---", *["---" if table.prose else "--:"] * (len(table.headings) - 1)]
    lines = [list(map(_escaped, table.headings)), rule]
    for row in table.rows:
        name = f"**{_escaped(row.name)}**" if row.rank == "total" else _escaped(row.name)
        cells = (f"{_escaped(cell.text)} {cell.interval} {cell.size}".strip() for cell in row.cells)
        lines.append([name, *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def spreadsheet(report: Report) -> str:
    """A row for each figure."""
    text, needed = io.StringIO(), dict.fromkeys(RANGE, any(figure.value is None for figure in report.figures))
    needed["words"] = any(figure.words for figure in report.figures)
    columns = [name for name in Figure.model_fields if needed.get(name, True)]
    writer = csv.writer(text)
    writer.writerow(columns)
    for figure in report.figures:
        # An apostrophe keeps a spreadsheet from running text as a formula.
        values = (getattr(figure, name) for name in columns)
        writer.writerow(f"'{it}" if isinstance(it, str) and _FORMULA.match(it) else it for it in values)
    return text.getvalue()


def check_targets(files: Sequence[Path], runs: Sequence[Path]) -> None:
    taken = {os.path.realpath(run / name) for run in runs for name in ("manifest.json", "results.jsonl")}
    for file in files:
        if (target := os.path.realpath(file)) in taken:
            raise UsageError(f"{file} is a run's own file, or is named twice. Name another file.")
        taken.add(target)


def save(texts: Mapping[Path, str]) -> Iterator[Path]:
    """Yields each file as it is written. One that cannot be does not hold back the rest."""
    failures = []
    for file, text in texts.items():
        try:
            _write(file, text.encode())
        except OSError as error:
            failures.append(f"{file} ({error.strerror})")
        else:
            yield file
    if failures:
        raise UsageError(f"Cannot write {' or '.join(failures)}. Name another file.")


def _write(file: Path, content: bytes) -> None:
    """Whole or not at all, so that a full disk leaves the earlier report."""
    if file.exists() and not file.is_file():
        file.write_bytes(content)  # a pipe or a device must not be replaced
        return
    target = Path(os.path.realpath(file))
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
