"""Keeping measurements out of each other's way."""

import multiprocessing
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def apart(measure: Callable[..., T], *arguments: object) -> T:
    """Run a measurement in a new process, so that none inherits another's browser or memory."""
    print(f"Measuring {measure.__name__} {arguments[1:] or ''}", file=sys.stderr)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, *arguments).result()
