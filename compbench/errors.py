"""Errors that say whose fault it was: the caller's, a server's or the model's."""

import json
from collections.abc import Iterable
from difflib import get_close_matches

from pydantic import ValidationError


class UsageError(ValueError):
    """A wrong call or a missing prerequisite. The message names the cause and the remedy."""


class ServerError(RuntimeError):
    """A server that the agent needs is down, slow or rate-limited. The episode is played again."""


class ContextOverflow(RuntimeError):
    """The model's context does not hold the prompt, which fails the episode."""


def in_one_line(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def unknown(kind: str, name: str, known: Iterable[str], remedy: str) -> UsageError:
    near = get_close_matches(name, list(known), n=3)
    guess = f" Did you mean {' or '.join(near)}?" if near else ""
    return UsageError(f"There is no {kind} {name!r}.{guess} {remedy}")


def require_known(place: object, version: int, newest: int) -> None:
    if version > newest:
        cause = f"{place} has format version {version}, and this compbench reads up to {newest}"
        raise UsageError(f"{cause}. Upgrade compbench.")


def fault_in(error: ValidationError) -> str:
    """Where a file first departs from its model, and how. It quotes little, as the file may be huge."""
    fault = error.errors()[0]
    cause = fault["msg"].removeprefix("Value error, ").replace("line 1 column", "column")
    cause = "it has a control character" if "{Cc}" in cause else cause
    where = json.dumps(".".join(map(str, fault["loc"]))[:200])
    return f"{f'at {where}, ' * bool(fault['loc'])}{cause[:400]}."


def missing_extra(extra: str, needed_by: str) -> UsageError:
    """The line names the clone, because compbench is in no package index."""
    remedy = f"In the clone of compbench, run `pip install '.[{extra}]'`."
    return UsageError(f"{needed_by} needs the extra {extra!r}. {remedy}")
