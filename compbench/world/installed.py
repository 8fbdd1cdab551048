"""What lives outside the engine, and is found by entry point."""

from functools import cache
from importlib.metadata import distribution, entry_points
from typing import Any, Literal

from compbench.errors import UsageError, unknown
from compbench.world.domains import OFFICE, Domains, Schema
from compbench.world.validation import validate

_GROUP = "compbench.domains"


@cache
def part(name: Literal["companies", "core", "factory", "frontier", "oracle", "tool-oracle"]) -> Any:
    """A part of compbench itself. No other package can change these."""
    return distribution("compbench").entry_points.select(group="compbench.parts")[name].load()


@cache
def built_in_domains() -> Domains:
    return tuple(entry.name for entry in distribution("compbench").entry_points.select(group=_GROUP))


@cache
def schema_of(domains: Domains) -> Schema:
    installed, loaded = entry_points(group=_GROUP), {}
    for name in (OFFICE, *domains):
        if not (entries := installed.select(name=name)):
            remedy = f"Give it an entry point in the group {_GROUP}, and install its package again."
            raise unknown("domain", name, installed.names, remedy)
        if len(homes := sorted({entry.value for entry in entries})) > 1:
            raise UsageError(f"Two domains are called {name}: {' and '.join(homes)}. Rename one.")
        loaded[name] = entries[name].load()
    return validate(Schema(loaded))
