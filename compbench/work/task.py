"""Tasks, and the families that give each variant of a workflow at two levels."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from compbench.work.desk import Desk
from compbench.work.library import Protocol
from compbench.work.scene import Scene

Level = Literal[1, 2, 3]
Stage = Callable[[Scene], Any]
"""Prepares the world, and returns the brief."""
Perform = Callable[[Desk, Any], None]
"""Does the job as a clerk would, from the brief."""

STEP_LIMITS: Mapping[Level, int] = {1: 50, 2: 150, 3: 200}


@dataclass(frozen=True)
class Ticket:
    """One way for a colleague to ask. It has the facts of the brief and never its rules."""

    subject: str
    description: str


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

    @property
    def id(self) -> str:
        return f"l{self.level}.{self.family}.{self.variant}"


def atomic(category: str, variant: str, stage: Stage, perform: Perform, goals: tuple[str, ...]) -> Task:
    return Task(1, category, variant, category, stage, perform, goals)


@dataclass(frozen=True)
class Workflow:
    name: str
    skill: str
    variants: Mapping[str, Mapping[str, object]]
    """Each variant's keyword arguments for `stage`."""
    stage: Callable[..., Any]
    perform: Perform
    steps: str


@dataclass(frozen=True)
class Family:
    """A workflow, with the tickets and the protocol that take the place of its steps at L3."""

    workflow: Workflow
    tickets: tuple[Ticket, ...]
    protocol: Protocol

    def tasks(self) -> Iterator[Task]:
        workflow = self.workflow
        for variant, arguments in workflow.variants.items():
            work = (
                workflow.name,
                variant,
                workflow.skill,
                partial(workflow.stage, **arguments),
                workflow.perform,
            )
            yield Task(2, *work, (workflow.steps,), self.tickets, self.protocol)
            yield Task(
                3,
                *work,
                ("Please handle the ticket that is open on your screen.",),
                self.tickets,
                self.protocol,
            )
