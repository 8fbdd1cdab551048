"""All that a task package may import. docs/writing-tasks.md explains it."""

from compbench.work.answers import Selection
from compbench.work.claims import Claim, Either, Timetable, only
from compbench.work.desk import Booking, Desk, Record, Window
from compbench.work.examples import Example
from compbench.work.gaps import Gap
from compbench.work.ledger import Ledger
from compbench.work.library import Article
from compbench.work.protocol import Protocol
from compbench.work.scene import Scene
from compbench.work.task import Checks, Family, Ticket, Variant, Workflow
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.query import Condition, Op, Query, Sort, where

__all__ = [
    "Article", "Booking", "Checks", "Claim", "Company", "Condition", "Desk", "Dice", "Either", "Example",
    "Family", "Gap", "Ledger", "Op", "Protocol", "Query", "Record", "Scene", "Selection", "Sort", "Ticket",
    "Timetable", "Variant", "Window", "Workflow", "only", "where",
]  # fmt: skip
