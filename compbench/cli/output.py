"""How commands print. Results go to standard output, and progress to standard error.

No text of an agent, a model, a server or a file may steer the terminal.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Annotated, Any, TextIO, TypeVar

import typer
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

T = TypeVar("T")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

# Control characters but tab and newline, those that reorder a line, and halves of surrogate pairs.
_STEERING = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def notify(text: str) -> None:
    print(text, file=sys.stderr)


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
        width = None if sys.stdout.isatty() else 1000
        Console(markup=False, highlight=False, emoji=False, width=width).print(table)


def _cell(value: object) -> str:
    return "\n".join(map(inert, str(value).split("\n")))


def with_progress(items: Iterable[T], total: int, description: str) -> Iterator[T]:
    with unguarded():
        console = Console(file=sys.stderr)
    # While the bar is shown, Rich takes over the streams, and would act on the codes in what is printed.
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console) as progress, guarded():
        yield from progress.track(items, total, description=description)


def inert(text: str) -> str:
    """On one line, and with all that is invisible spelt out."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


class _Guarded:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        return self.stream.write(_STEERING.sub(lambda found: repr(found[0])[1:-1], text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def guarded() -> Iterator[None]:
    """Whatever is printed or logged meanwhile has its control characters spelt out."""
    with redirect_stdout(_Guarded(sys.stdout)), redirect_stderr(_Guarded(sys.stderr)):
        yield


@contextmanager
def unguarded() -> Iterator[None]:
    """For styles and progress bars. Nobody else's text may be printed meanwhile."""
    out, err = (each.stream if isinstance(each, _Guarded) else each for each in (sys.stdout, sys.stderr))
    with redirect_stdout(out), redirect_stderr(err):
        yield
