"""The built-in tasks."""

from . import l1, l3

TASKS = (*l1.TASKS, *(task for family in l3.FAMILIES for task in family.tasks()))
