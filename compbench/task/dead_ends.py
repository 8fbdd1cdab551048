"""Telling work that cannot be finished from a procedure that has crashed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from compbench.task.obstacles import Obstructed
from compbench.task.packs.procedure import Defect
from compbench.task.packs.staging import UNWORKABLE

# A procedure asks for the only record or for a pair by unpacking, or for the first by min or max.
_WRONG_COUNT = re.compile(r"unpack \(expected 1\b|too many .* \(expected 2\b|^m(in|ax)\(\) .*empty")


class DeadEnd(Exception):
    """The desk refuses a step, or the records that a step needs are not there."""


@contextmanager
def finding_dead_ends() -> Iterator[None]:
    """For a procedure that is given other rules or facts than its world was staged for."""
    try:
        yield
    except Obstructed:  # this is no dead end: the work goes on to report it
        raise
    except UNWORKABLE as error:
        raise DeadEnd from error
    except ValueError as error:
        # A pack's procedure words its dead ends for the user.
        if _WRONG_COUNT.search(str(error)) or isinstance(error.__cause__, (Defect, *UNWORKABLE)):
            raise DeadEnd from error
        raise
