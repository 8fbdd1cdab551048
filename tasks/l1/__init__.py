"""Atomic tasks: one skill each."""

from . import create, dashboard, filter, knowledge, order

TASKS = (*create.TASKS, *dashboard.TASKS, *filter.TASKS, *knowledge.TASKS, *order.TASKS)
