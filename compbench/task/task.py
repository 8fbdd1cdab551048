"""Tasks, and the families that give each variant of a workflow at two levels."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.resources.abc import Traversable
from string import Template
from typing import TYPE_CHECKING, Any, Literal, Self

from compbench.errors import UsageError
from compbench.task.checks.claims import Claim, Either, Timetable
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger
from compbench.task.desk import Desk
from compbench.task.dialogue_gaps import Gap
from compbench.task.protocol import Protocol
from compbench.task.scene import Scene
from compbench.world.domains import DEFAULT_DOMAINS, Domains

if TYPE_CHECKING:
    from compbench.task.shifts.role import Role

Level = Literal[1, 2, 3, 4]
Mode = Literal["browser", "tools"]
Stage = Callable[[Scene], Any]
"""Prepares the world, and returns the brief."""
Perform = Callable[[Desk, Any], None]
"""Does the job as a clerk would, from the brief."""

STEP_LIMITS: Mapping[Level, int] = {1: 50, 2: 150, 3: 200}
"""A shift's follows from its par."""
_MOST_STEPS_TO_A_CASE = 100
ON_SCREEN = "Please handle the ticket that is open on your screen."


@dataclass(frozen=True)
class Ticket:
    """One way for a colleague to ask. It has the facts of the brief and never its rules."""

    subject: str
    description: str

    @classmethod
    def read(cls, file: Traversable) -> tuple[Self, ...]:
        """The tickets of a Markdown file. Each is a line `# Subject`, and then its description."""
        before, *texts = re.split(r"^# ", file.read_text("utf-8"), flags=re.MULTILINE)
        parts = [text.strip().split("\n", 1) for text in texts]
        if before.strip() or not parts or any(len(each) < 2 for each in parts):
            raise UsageError(f"{file} must hold tickets: each is a line `# Subject`, and then a description.")
        return tuple(cls(subject, description.strip()) for subject, description in parts)


@dataclass(frozen=True)
class Checks:
    """A second opinion on `perform`, from the protocol's words. It shares no code with it."""

    solve: Callable[[Ledger, Any], Iterable[Claim | Either | Timetable]]
    """Finds every right outcome of a brief, from the stored rows."""
    examples: Callable[[], Iterable[Example]]
    """A function, so that an example that has gone stale fails the audit and not the import."""


@dataclass(frozen=True)
class Task:
    level: Level
    family: str
    variant: str
    skill: str
    stage: Stage = field(repr=False)
    perform: Perform = field(repr=False)
    goals: tuple[str, ...] = field(repr=False)
    """Templates over the brief, of which the seed picks one."""
    tickets: tuple[Ticket, ...] = field(default=(), repr=False)
    protocol: Protocol | None = field(default=None, repr=False)
    """It tells `brief.rules`."""
    fixed_rules: Mapping[str, object] = field(default_factory=dict, repr=False)
    checks: Checks | None = field(default=None, repr=False, compare=False)
    gaps: tuple[Gap, ...] = field(default=(), repr=False)
    """What is left out in a dialogue."""
    browser_only: bool = False
    """It is about the interface alone, as opening a page is."""
    only_seed: int | None = None
    """A packed task is one instance, and its gaps are always left open."""
    domains: Domains = DEFAULT_DOMAINS
    companies: tuple[str, ...] = ()
    """The keys of those that it is staged in, if not of all that are in rotation."""
    role: "Role | None" = field(default=None, repr=False, compare=False)
    """A shift is staged and worked by its role, and its variant is its size."""

    @property
    def most_steps(self) -> int:
        """The default step limit. For a shift, more than that of any of its instances."""
        return _MOST_STEPS_TO_A_CASE * (int(self.variant) + 2) if self.role else STEP_LIMITS[self.level]

    @property
    def id(self) -> str:
        return f"l{self.level}.{self.family}.{self.variant}"

    @property
    def first_seed(self) -> int:
        return self.only_seed or 0

    def unfit_for(self, mode: Mode, dialogue: bool) -> str:
        """Why it cannot be played so, if it cannot."""
        if mode == "tools" and self.browser_only:
            return f"{self.id} is about the interface alone, and runs only in the browser."
        if dialogue and not self.gaps and self.only_seed is None:
            return f"{self.id} has no fact to leave out, and runs only without dialogue."
        return ""

    def require_seed(self, seed: int | None) -> None:
        if None not in (seed, self.only_seed) and seed != self.only_seed:
            raise UsageError(f"{self.id} is one instance. Give it the seed {self.only_seed}, or none.")

    def require_no_asking(self) -> None:
        """A packed task leaves its gaps open even without dialogue."""
        if self.only_seed is not None and self.gaps:
            reason = f"{self.id} needs a fact from the requester, who answers agents only."
            raise UsageError(f"{reason} Choose another task.")

    def require(self, mode: Mode, dialogue: bool) -> None:
        if reason := self.unfit_for(mode, dialogue):
            raise UsageError(reason)


def atomic(
    category: str,
    variant: str,
    stage: Stage,
    perform: Perform,
    goals: tuple[str, ...],
    *gaps: Gap,
    browser_only: bool = False,
    domains: Sequence[str] = DEFAULT_DOMAINS,
) -> Task:
    """An L1 task. Its category is both its family and its skill."""
    task = Task(1, category, variant, category, stage, perform, goals, gaps=gaps, browser_only=browser_only)
    return replace(task, domains=_names(domains))


def _names(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


@dataclass(frozen=True)
class Variant:
    skill: str
    facts: Mapping[str, object] = field(default_factory=dict)
    """Keyword arguments for `stage`. They also fill in any $name in the steps."""
    rules: Mapping[str, object] = field(default_factory=dict)
    """Keyword arguments for the protocol's `draw`: the rules that are not left to the seed."""


@dataclass(frozen=True)
class Workflow:
    name: str
    variants: Mapping[str, Variant]
    stage: Callable[..., Any]
    perform: Perform
    steps: str = ""
    """The L2 goal, if it is not to be rendered from the protocol."""
    gaps: tuple[Gap, ...] = ()


@dataclass(frozen=True)
class Family:
    """A workflow, with the tickets and the protocol that take the place of its steps at L3."""

    workflow: Workflow
    tickets: tuple[Ticket, ...]
    protocol: Protocol
    checks: Checks | None = None
    domains: Sequence[str] = DEFAULT_DOMAINS
    companies: Sequence[str] = ()

    def tasks(self) -> Iterator[Task]:
        workflow = self.workflow
        if not (steps := workflow.steps or self.protocol.steps):
            raise UsageError(
                f"The family {workflow.name} has no L2 goal. Give its protocol a `request` in the front "
                "matter and load it with `Protocol.read`, or give its workflow `steps`."
            )
        for name, variant in workflow.variants.items():
            explicit = Task(
                level=2,
                family=workflow.name,
                variant=name,
                skill=variant.skill,
                stage=partial(workflow.stage, **variant.facts),
                perform=workflow.perform,
                goals=(Template(steps).safe_substitute(variant.facts),),
                tickets=self.tickets,
                protocol=self.protocol,
                fixed_rules=variant.rules,
                checks=self.checks,
                gaps=workflow.gaps,
                domains=_names(self.domains),
                companies=_names(self.companies),
            )
            yield explicit
            yield replace(explicit, level=3, goals=(ON_SCREEN,))
