"""The built-in tasks."""

from pathlib import Path

from . import l1, l3

CORE = (*l1.TASKS, *(task for family in l3.FAMILIES for task in family.tasks()))
TASKS = CORE

FRONTIER = Path(__file__).with_name("frontier.jsonl")
"""The pack of the suite `frontier`. docs/factory.md has the command that built it."""
