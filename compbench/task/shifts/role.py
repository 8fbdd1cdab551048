"""How a role is declared: its cases, the twists that they may have, and what may happen to them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from types import ModuleType
from typing import Any, Literal

from compbench.grading.decisions import Decision
from compbench.task.checks.ledger import Ledger
from compbench.task.shifts.case_file import CaseFile
from compbench.task.shifts.desk import Message, ShiftDesk
from compbench.task.shifts.findings import Finding
from compbench.task.shifts.pen import Happening, Pen
from compbench.task.shifts.phrasebook import Phrasebook
from compbench.task.task import Task
from compbench.world.dice import Dice
from compbench.world.domains import Domains
from compbench.world.query import Query
from compbench.world.records import Record

SIZES = (4, 16, 64, 256, 1024)
Source = Literal["mail", "limit", "records"]


@dataclass(frozen=True)
class Twist:
    name: str
    plant: Callable[[Any, bool], Finding | None]
    """Given the case's file, and whether to plant the twist or its near miss. It returns what the twist
    would mean, or None if this shift's policy has no such rule."""
    touches: frozenset[str]
    """No two twists of a case touch the same thing."""
    kind: str = ""
    """The kind of case that it needs, if it does not suit all."""
    source: Source = "records"
    """What it turns on. Shifts are dealt some of each."""
    held_out: bool = False
    companions: int = 0


def twist(
    touches: str, *, kind: str = "", source: Source = "records", held_out: bool = False, companions: int = 0
) -> Callable[[Callable[[Any, bool], Finding | None]], Twist]:
    """Declare the function that plants a twist. `touches` is words with spaces between."""
    return lambda it: Twist(it.__name__, it, frozenset(touches.split()), kind, source, held_out, companions)


def twists_in(*modules: ModuleType) -> tuple[Twist, ...]:
    return tuple(each for module in modules for each in vars(module).values() if isinstance(each, Twist))


@dataclass(frozen=True)
class Event:
    name: str
    happen: Callable[[Happening, Any], Finding | None]
    fits: Callable[[Any], bool] = lambda file: True
    _: KW_ONLY
    after: str = ""
    """The action that its case must have had. Without one, it happens to a case that is still to do."""
    general: bool = False
    """Its finding bears on every case."""
    times: int | None = None
    """It happens no more often than this, spread over the shift. One that reaches a share of all cases needs
    such a limit, or the work would grow with the square of the size."""
    harmless: bool = False
    """It needs nothing done."""
    times_out: str = ""
    """It comes with the action itself, which goes through and yet gives this error."""

    @property
    def changes_a_case(self) -> bool:
        return not (self.after or self.harmless)


@dataclass(frozen=True, kw_only=True)
class Role:
    name: str
    domains: Domains
    goals: tuple[str, ...]
    """What a manager says in the morning: templates over {clerk} and the company's words."""
    handbook: str
    """Words by which a search finds it."""
    mailbox: str
    """What people call the desk when they write to it."""
    queue: Callable[[str], Query]
    """The cases that wait for a clerk of that name."""
    phrasebook: Phrasebook
    without_articles: tuple[str, ...] = ()
    """The titles of general articles that its policy would contradict."""

    set_up: Callable[[Pen], Any]
    """Draws the policy and the people, and drafts what belongs to no case. It returns the office."""
    open_case: Callable[[Any, Dice, str], CaseFile]
    """A plain case of that kind, or of any, in the office."""
    twists: Sequence[Twist]
    """They are planted in this order."""
    events: Sequence[Event]
    arrival: Event
    asks: Callable[[Decision], bool]
    """Whether a decision gets an answer."""
    answer: Callable[[Happening, Any, Decision], Finding | None]

    parts: frozenset[str] = frozenset()
    """The actions that do one part of a case, and do not decide it. They cannot be undone."""
    rules: Callable[[ShiftDesk], object]
    """What the policy and the standing instructions come to. The oracle keeps it in its notes, as text."""
    decide: Callable[[ShiftDesk, Record], Sequence[Decision]]
    """Every decision that is right for a case now, the best first. There is none if it needs nothing.

    While any parts are due, it gives them all, and what will be right once they are done."""
    reopened_by: Callable[[ShiftDesk, Message], Iterable[Record]]
    """The finished cases at which a new message calls for another look."""
    reopened_after: Callable[[ShiftDesk, Record, Decision], Iterable[Record]] = lambda desk, case, done: ()
    """Those at which the clerk's own decision on another case does."""
    check: Callable[[Any, Sequence[Finding], Ledger], Sequence[Decision]]
    """The same as `decide`, from a file and its findings. It shares no code with it."""
    shortcuts: Sequence[Callable[[ShiftDesk, Record], Sequence[Decision]]] = ()
    """Lazy ways to decide, each of which the audit expects to fail."""

    def right_now(self, decisions: Sequence[Decision]) -> Sequence[Decision]:
        """A case cannot be closed while parts are due."""
        return [it for it in decisions if it.action in self.parts] or decisions

    def course(self, decisions: Sequence[Decision]) -> list[Decision]:
        """What to do: every part that is due, and then the best way of closing."""
        closing = [it for it in decisions if it.action not in self.parts]
        return [*(it for it in decisions if it.action in self.parts), *closing[:1]]

    def tasks(self) -> Iterator[Task]:
        for size in SIZES:
            work = {"stage": self.set_up, "perform": self.decide, "goals": self.goals}
            yield Task(4, self.name, str(size), "shift", **work, domains=self.domains, role=self)  # type: ignore[arg-type]
