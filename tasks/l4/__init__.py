"""Shifts. Each folder is a role."""

from .payables import ROLE as PAYABLES
from .service import ROLE as SERVICE

TASKS = tuple(task for role in (PAYABLES, SERVICE) for task in role.tasks())
