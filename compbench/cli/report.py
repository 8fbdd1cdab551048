import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from compbench.cli.output import AsJson, print_json, print_table
from compbench.report.saving import check_targets, save

if TYPE_CHECKING:
    from compbench.report.layout import Section


def report(
    runs: Annotated[list[Path], typer.Argument(metavar="DIR", help="Run folders.")],
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one page, with plots.")] = None,
    markdown: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the tables.")] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each figure.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score runs, with 95% intervals, and compare each with the first.

    Example: compbench report runs/before runs/after --html report.html
    """
    check_targets([file for file in (html, markdown, csv) if file], runs)

    # These bring in pandas and SciPy, which --help should not wait for.
    from compbench.report import summary, tables, text

    summarised = summary.summarise(runs)
    texts = {}
    if html:
        from compbench.report import page  # brings in matplotlib

        texts[html] = page.html(summarised)
    if markdown:
        texts[markdown] = text.markdown(summarised)
    if csv:
        texts[csv] = text.spreadsheet(summarised)
    try:
        if as_json:
            print_json(summarised.model_dump())
        else:
            for section in tables.sections(summarised):
                _print(section)
    finally:  # a reader such as `head` closes the pipe early
        for warning in summarised.warnings:
            print(f"Warning: {warning}", file=sys.stderr)
        for file in save(texts):
            print(f"Wrote {file}", file=sys.stderr)


def _print(section: "Section") -> None:
    print(f"{section.title}\n{'=' * min(len(section.title), 80)}\n")
    for table in section.tables:
        print(f"{table.title}. {table.note}\n")
        rows = ([f"  {row.name}" if row.rank == "part" else row.name, *row.cells] for row in table.rows)
        print_table(table.headings, rows)
        print()
