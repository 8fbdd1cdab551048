"""Keeping the text of agents, models, servers and files from steering the terminal."""

import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

# Control characters but tab and newline, those that reorder a line, and halves of surrogate pairs.
_STEERING = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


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


def print_uncaught(*uncaught: Any) -> None:
    with guarded():
        traceback.print_exception(*uncaught)
