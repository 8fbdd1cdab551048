"""A report as HTML, as Markdown and as CSV."""

import csv
import io
import re
from collections.abc import Iterable
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from compbench.report.format import RANGE, Figure, Report
from compbench.report.tables import Table, sections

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
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = ["---", *["---" if table.prose else "--:"] * (len(table.headings) - 1)]
    lines = [line(map(_escaped, table.headings)), line(rule)]
    for row in table.rows:
        name = f"**{_escaped(row.name)}**" if row.rank == "total" else _escaped(row.name)
        cells = (f"{_escaped(cell.text)} {cell.interval} {cell.size}".strip() for cell in row.cells)
        lines.append(line([name, *cells]))
    return "\n".join(lines)


def spreadsheet(report: Report) -> str:
    """A row for each figure."""
    text, has_ranges = io.StringIO(), any(figure.value is None for figure in report.figures)
    columns = [name for name in Figure.model_fields if has_ranges or name not in RANGE]
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([_inert(getattr(figure, name)) for name in columns] for figure in report.figures)
    return text.getvalue()


def _inert(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
