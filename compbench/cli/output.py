"""How commands print. Results go to standard output, and progress to standard error."""

import json
import sys
import threading
import webbrowser
from collections.abc import Iterable, Sequence
from typing import Annotated, TypeVar

import typer
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from compbench.cli.terminal import guarded, unguarded

T = TypeVar("T")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*map(_cell, headings), box=box.SIMPLE_HEAD, show_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    table.columns[0].no_wrap = True  # an id must be whole to be copied
    for row in rows:
        table.add_row(*map(_cell, row))
    with unguarded():
        Console(
            markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 1000
        ).print(table)


def _cell(value: object) -> str:
    return "\n".join(map(inert, str(value).split("\n")))


def with_progress(items: Iterable[T], total: int, description: str) -> Iterable[T]:
    with unguarded():
        console = Console(file=sys.stderr)
    # While the bar is shown, Rich takes over the streams, and would act on the codes in what is printed.
    with (
        Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as progress,
        guarded(),
    ):
        yield from progress.track(items, total, description=description)


def open_in_browser(url: str, invitation: str, as_json: bool = False) -> None:
    print(invitation, url, file=sys.stderr if as_json else sys.stdout, flush=True)
    # Some browsers' commands return only when their window closes.
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def inert(text: str) -> str:
    """On one line, and with all that is invisible spelt out."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
