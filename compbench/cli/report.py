from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from compbench.cli.output import AsJson, notify, print_json, print_table

_PRICES = (
    "Price stored tokens, in dollars for a million: input=3,output=15. May be repeated, for each folder."
)


def report(
    runs: Annotated[list[Path], Argument(metavar="DIR", help="Run folders.")],
    html: Annotated[Path | None, Option(metavar="FILE", help="Write one page, with plots.")] = None,
    markdown: Annotated[Path | None, Option(metavar="FILE", help="Write the tables.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write a row for each figure.")] = None,
    prices: Annotated[list[str] | None, Option(metavar="[DIR:]PRICES", help=_PRICES)] = None,
    as_json: AsJson = False,
) -> None:
    """Score runs, with 95% intervals, and compare each with the first.

    Example: compbench report runs/before runs/after --html report.html
    """
    # These bring in pandas and SciPy, which --help should not wait for.
    from compbench.report import outputs, summary, tables

    outputs.check_targets([file for file in (html, markdown, csv) if file], runs)
    summarised = summary.summarise(runs, prices or ())
    wanted = ((html, outputs.html), (markdown, outputs.markdown), (csv, outputs.spreadsheet))
    texts = {file: render(summarised) for file, render in wanted if file}
    try:
        if as_json:
            print_json(summarised.model_dump())
            return
        for title, section in tables.sections(summarised).items():
            print(f"{title}\n{'=' * min(len(title), 80)}\n")
            for table in section:
                print(f"{table.title}. {table.note}\n")
                rows = (["  " * (row.rank == "part") + row.name, *row.cells] for row in table.rows)
                print_table(table.headings, rows)
                print()
    finally:  # a reader such as `head` closes the pipe early
        for warning in summarised.warnings:
            notify(f"Warning: {warning}")
        for file in outputs.save(texts):
            notify(f"Wrote {file}")
