"""Worked examples. No world and no seed is involved."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from compbench.task.checks.lines import alternatives


@dataclass(frozen=True)
class Example:
    brief: Any
    result: str
    """What the procedure must do, as lines.py spells it. Lines may come in any order. Within a line,
    " + " joins things that are all done, and " OR " the options of a choice."""
    records: Mapping[str, str] = field(default_factory=dict)
    """By table: a line of field names and a line for each record, with | between cells. Names come first."""
    charts: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """By title: the count of each label."""
    articles: Mapping[str, str] = field(default_factory=dict)

    @property
    def lines(self) -> list[str]:
        choices = (" ".join(each.split()).split(" OR ") for each in self.result.strip().splitlines())
        return [each for options in choices for each in alternatives(o.split(" + ") for o in options)]
