"""A record of the steps that a procedure takes at the direct desk."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from compbench.grading.answers import Selection
from compbench.task.desk import Booking, Desk
from compbench.task.direct_desk import DirectDesk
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
