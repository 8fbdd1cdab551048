"""The records that a company has before any task adds its own."""

from .build import company_world
from .codes import ASSET_TAG, BADGE, COST_CENTRE, EMPLOYEE_NUMBER, SERIAL_NUMBER
from .naming import Person, newcomer
from .organisation import JOB_TITLES

__all__ = [
    "ASSET_TAG",
    "BADGE",
    "COST_CENTRE",
    "EMPLOYEE_NUMBER",
    "JOB_TITLES",
    "SERIAL_NUMBER",
    "Person",
    "company_world",
    "newcomer",
]
