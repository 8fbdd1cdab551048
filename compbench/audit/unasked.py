"""Row 4, in a dialogue: whether the work can be done without asking for what the request leaves out."""

from contextlib import closing
from dataclasses import replace
from operator import attrgetter
from typing import Any

from compbench.grading import grader
from compbench.task.instance import solve_directly, stage
from compbench.task.splits import company_of
from compbench.task.task import Task
from compbench.world.world import Refused


def guess_passes(task: Task, seed: int) -> bool:
    """The guesser knows the task and the procedure, and takes the facts from the company's next instance."""
    instance, later = stage(task, seed, dialogue=True), seed + 1
    while company_of(task, later) != instance.world.company:
        later += 1
    other, brief = stage(task, later), instance.assignment.brief
    with closing(instance.world), closing(other.world):
        told = "\n".join(passage.text for passage in instance.assignment.briefing[: -len(instance.secrets)])
        for gap, secret in zip(task.gaps, instance.secrets, strict=True):
            if secret.fact.text not in told:
                brief = _with(brief, gap.field, attrgetter(gap.field)(other.assignment.brief))
        try:
            desk = solve_directly(instance.world, replace(instance.assignment, brief=brief), instance.ticket)
        except (LookupError, ValueError, Refused):  # the guess does not even fit the records
            return False
        with closing(desk.world):
            return grader.grade(instance.expectation, desk.outcome()).success


def _with(whole: Any, field: str, value: object) -> Any:
    name, _, rest = field.partition(".")
    return replace(whole, **{name: _with(getattr(whole, name), rest, value) if rest else value})
