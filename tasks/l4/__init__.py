"""Shifts. Each folder is a role."""

from .payables import ROLE as PAYABLES

TASKS = tuple(PAYABLES.tasks())
