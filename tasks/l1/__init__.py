"""Atomic tasks: one skill each."""

from . import create, dashboard, filter, knowledge, menu, order, sort

TASKS = [task for each in (create, dashboard, filter, knowledge, menu, order, sort) for task in each.TASKS]
