"""Fields, choices and rules that several tables have."""

from collections.abc import Callable, Mapping

from compbench.world.clock import TODAY
from compbench.world.tables import Field, Row, day, text

CLERK_ID = 1
"""The user whom the agent works as."""

REGIONS = ("Americas", "APAC", "EMEA")
PRIORITIES = ("1 - Critical", "2 - High", "3 - Moderate", "4 - Low", "5 - Planning")

CREATED = day("created", locked=True, default=TODAY.isoformat())


def number(prefix: str) -> Field:
    """The field `number`, which gives each record a name such as TKT0012345."""
    return text("number", derive=lambda row: f"{prefix}{row['id']:07}", serial=True)


def in_order(start: str, end: str) -> Callable[[Row], Mapping[str, str]]:
    def check(row: Row) -> Mapping[str, str]:
        backwards = row[start] and row[end] and row[end] < row[start]
        return {end: f"Must not be before {row[start]}."} if backwards else {}

    return check
