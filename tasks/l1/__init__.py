"""Atomic tasks: one skill each."""

from . import create, dashboard, filter, knowledge, menu, order, sort

TASKS = tuple(
    task for category in (create, dashboard, filter, knowledge, menu, order, sort) for task in category.TASKS
)
