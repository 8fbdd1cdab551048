"""An instance with its right work done at the direct desk, and the steps that the work took."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar, cast

from compbench.grading.answers import Selection
from compbench.grading.expectation import AnyOf, Plain
from compbench.task.desk import Booking, Desk
from compbench.task.direct_desk import DirectDesk
from compbench.task.instance import Instance, solve_directly
from compbench.world.charts import Mark
from compbench.world.query import Query
from compbench.world.records import Record
from compbench.world.values import spell

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    verb: str
    arguments: tuple[Any, ...]
    values: Mapping[str, Any]
    result: Any = None

    @property
    def action(self) -> str:
        """The name of the domain's action that it does, if it does one."""
        return str(self.arguments[1]) if self.verb == "act" else ""

    @property
    def shown(self) -> list[str]:
        """The texts that the step read."""
        return list(texts(self.result, whole=True)) if self.verb in READING else []


READING = ("find", "read_chart", "read_article", "read", "read_notes", "read_attachment")


class RecordingDesk:
    """A desk that passes each verb on to another, and keeps the steps.

    With a `choice`, it takes that candidate wherever any would do. Without, it sees all of them rehearsed.
    """

    def __init__(self, desk: DirectDesk, steps: list[Step], choice: int | None) -> None:
        self._desk, self._steps, self._choice = desk, steps, choice
        self.actions = desk.actions

    def any_of(self, candidates: Sequence[T], do: Callable[[T], None]) -> None:
        if self._choice is None:
            self._desk.any_of(candidates, do)
        else:
            do(candidates[self._choice % len(candidates)])

    def conclude(self, finding: str) -> None:
        """It is no step of the work."""

    def __getattr__(self, verb: str) -> Callable[..., Any]:
        if verb in self.actions:
            return Desk.__getattr__(cast(Desk, self), verb)

        def call(*arguments: Any, **values: Any) -> Any:
            result = getattr(self._desk, verb)(*arguments, **values)
            # The procedure may sort a list that it is given.
            self._steps.append(Step(verb, arguments, values, copy(result)))
            return result

        return call


def texts(value: object, whole: bool = False) -> Iterator[str]:
    """The names and values in an argument or a result. A `whole` record has its fields too."""
    match value:
        case Record(name=name, fields=fields):
            yield from (name, *(fields.values() if whole else ()))
        case Mark(label=label, count=count, percent=percent):
            yield from (label, str(count), str(percent))
        case Query(groups=groups):
            yield from (condition.value for group in groups for condition in group)
        case Selection(names=names):
            yield from names
        case Booking(record=record):
            yield record.name
        case Mapping():
            yield from texts(list(value.values()), whole)
        case list() | tuple():
            yield from (text for each in value for text in texts(each, whole))
        case _:
            yield spell(value)


class SolvedInstance:
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.steps: list[Step] = []
        """What the procedure did, with every option that it has."""
        self.desk = self.solve(self.recorded(self.steps))
        self.outcome = self.desk.outcome()

    @cached_property
    def parts(self) -> list[Plain]:
        """The requirements that the right work met. Of several options, it took the first."""
        required = self.instance.expectation.requirements
        return [it for each in required for it in (each.options[0] if isinstance(each, AnyOf) else [each])]

    def recorded(self, steps: list[Step], choice: int | None = None) -> Callable[[DirectDesk], None]:
        """The right work, which leaves a record of itself in `steps`."""
        perform, brief = self.instance.task.perform, self.instance.assignment.brief
        return lambda desk: perform(cast(Desk, RecordingDesk(desk, steps, choice)), brief)

    def solve(self, work: Callable[[DirectDesk], object]) -> DirectDesk:
        """Do any work from the start, in place of the procedure. At L3 the ticket is closed after it."""

        def perform(desk: Desk, brief: object) -> None:
            work(cast(DirectDesk, desk))

        instance = self.instance
        return solve_directly(instance.world, replace(instance.assignment, perform=perform), instance.ticket)

    def close(self) -> None:
        self.desk.world.close()
        self.instance.world.close()
