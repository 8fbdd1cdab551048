"""All that a package of tasks, domains or roles needs. The pages docs/writing-*.md explain it."""

from compbench.grading.answers import Selection, read_date, read_number
from compbench.grading.decisions import Decision, decision
from compbench.task.checks.claims import Claim, Either, Timetable, Unclear, only
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger, Stored
from compbench.task.desk import Booking, Desk, Reply, Window
from compbench.task.dialogue_gaps import Gap
from compbench.task.protocol import Protocol
from compbench.task.scene import Scene
from compbench.task.shifts.case_file import CaseFile
from compbench.task.shifts.desk import Instruction, Message, Passages, Publication, ShiftDesk
from compbench.task.shifts.findings import Clue, Effect, Finding, Implication, Settled, clue, implied
from compbench.task.shifts.pen import Happening, Pen
from compbench.task.shifts.phrasebook import Phrasebook, spin
from compbench.task.shifts.publisher import Publisher
from compbench.task.shifts.role import Event, Role, twist, twists_in
from compbench.task.shifts.rulebook import Rulebook
from compbench.task.shifts.scribe import Drafted
from compbench.task.shifts.working_days import ago, as_day, during, in_full
from compbench.task.task import Checks, Family, Ticket, Variant, Workflow, atomic
from compbench.world.actions import Action, ArgumentGroup
from compbench.world.articles import Article
from compbench.world.charts import Mark
from compbench.world.clock import MONTHS, TODAY
from compbench.world.company import Company
from compbench.world.core_tables import LAYOUTS, PAGE_BREAK
from compbench.world.dice import Dice
from compbench.world.domains import Domain
from compbench.world.filler import Draft, Filler
from compbench.world.query import Condition, Op, Query, Sort, read_query, where
from compbench.world.records import Record, Records
from compbench.world.standard_fields import CLERK_ID, number
from compbench.world.tables import (
    Field,
    Kind,
    Table,
    boolean,
    choice,
    day,
    integer,
    moment,
    money,
    paragraph,
    reference,
    text,
)
from compbench.world.values import as_dollars, dollars
from compbench.world.world import Invalid, Refused

__all__ = [
    "CLERK_ID", "LAYOUTS", "MONTHS", "PAGE_BREAK", "TODAY", "Action", "ArgumentGroup", "Article", "Booking",
    "CaseFile", "Checks", "Claim", "Clue", "Company", "Condition", "Decision", "Desk", "Dice", "Domain",
    "Draft", "Drafted", "Effect", "Either", "Event", "Example", "Family", "Field", "Filler", "Finding", "Gap",
    "Happening", "Implication", "Instruction", "Invalid", "Kind", "Ledger", "Mark", "Message", "Op",
    "Passages", "Pen", "Phrasebook", "Protocol", "Publication", "Publisher", "Query", "Record", "Records",
    "Refused", "Reply", "Role", "Rulebook", "Scene", "Selection", "Settled", "ShiftDesk", "Sort", "Stored",
    "Table", "Ticket", "Timetable", "Unclear", "Variant", "Window", "Workflow", "ago", "as_day", "as_dollars",
    "atomic", "boolean", "choice", "clue", "day", "decision", "dollars", "during", "implied", "in_full",
    "integer", "moment", "money", "number", "only", "paragraph", "read_date", "read_number", "read_query",
    "reference", "spin", "text", "twist", "twists_in", "where",
]  # fmt: skip
