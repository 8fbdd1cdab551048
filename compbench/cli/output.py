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

T = TypeVar("T")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    table.columns[0].no_wrap = True  # an id must be whole to be copied
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, highlight=False, width=None if sys.stdout.isatty() else 1000).print(table)


def with_progress(items: Iterable[T], total: int, description: str) -> Iterable[T]:
    with Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)
    ) as progress:
        yield from progress.track(items, total, description=description)


def open_in_browser(url: str, invitation: str, as_json: bool = False) -> None:
    print(invitation, url, file=sys.stderr if as_json else sys.stdout, flush=True)
    # Some browsers' commands return only when their window closes.
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def inert(text: str) -> str:
    """What was typed into a page, or stored in a run, must not steer the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
