"""Shifts. Each folder is a role."""

from .access import ROLE as ACCESS
from .payables import ROLE as PAYABLES
from .service import ROLE as SERVICE

TASKS = tuple(task for role in (PAYABLES, SERVICE, ACCESS) for task in role.tasks())
