"""Fields, choices and rules that several tables have."""

from collections.abc import Callable, Mapping

from compbench.world.clock import TODAY
from compbench.world.schema import Field, Row, day, text

CLERK_ID = 1
"""The user whom the agent works as."""

REGIONS = ("Americas", "APAC", "EMEA")
CATEGORIES = ("Access", "Database", "Email", "Hardware", "Network", "Software")
LEVELS = ("1 - High", "2 - Medium", "3 - Low")
PRIORITIES = ("1 - Critical", "2 - High", "3 - Moderate", "4 - Low", "5 - Planning")

CREATED = day("created", locked=True, default=TODAY.isoformat())


def number(prefix: str) -> Field:
    return text("number", derive=lambda row: f"{prefix}{row['id']:07}", serial=True)


def in_order(start: str, end: str) -> Callable[[Row], Mapping[str, str]]:
    def check(row: Row) -> Mapping[str, str]:
        backwards = row[start] and row[end] and row[end] < row[start]
        return {end: f"Must not be before {row[start]}."} if backwards else {}

    return check
