"""What a twist or an event means for a case, and what shows it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar

from compbench.grading.decisions import Cue
from compbench.task.shifts.scribe import Drafted

if TYPE_CHECKING:
    from compbench.task.shifts.role import Event

T = TypeVar("T", bound="Implication")
Effect = Literal["ends", "asks", "adjusts", "nothing"]


@dataclass(frozen=True)
class Clue:
    """A cue whose record has no number yet."""

    record: Drafted
    text: str | Callable[[], str]

    def cue(self, turn: int = 0) -> Cue:
        text = self.text if isinstance(self.text, str) else self.text()
        return Cue(table=self.record.table.name, record=str(self.record), text=text, turn=turn)


def clue(record: Drafted, field: str) -> Clue:
    return Clue(record, lambda: record.shown(field))


class Implication:
    """What a twist or an event can mean. A role has its own kinds, which only its check reads."""

    effect: ClassVar[Effect] = "nothing"
    """One that ends a case hides those that only adjust it."""

    def shown_by(
        self, *clues: Clue, reaches: Callable[[Any], bool] | None = None, sequel: "Event | None" = None
    ) -> "Finding":
        return Finding(self, clues, reaches, sequel)


@dataclass
class Settled(Implication):
    """Earlier implications of this kind hold no more."""

    kind: type[Implication]


@dataclass(frozen=True)
class Finding:
    implication: Implication
    clues: Sequence[Clue] = ()
    reaches: Callable[[Any], bool] | None = None
    """Given any case's file, whether an event bears on it. Without this, it bears on its own case.

    Every case gets the finding of a `general` event, and only those that it reaches get its cues."""
    sequel: "Event | None" = None
    """What happens to the same case some time after this event, whatever has been done to it."""

    @property
    def effect(self) -> Effect:
        return self.implication.effect


def implied(findings: Iterable[Finding], kind: type[T]) -> list[T]:
    """The implications of a kind that have not been settled since."""
    found = list[T]()
    for it in (finding.implication for finding in findings):
        if isinstance(it, Settled):
            found = [each for each in found if not isinstance(each, it.kind)]
        elif isinstance(it, kind):
            found.append(it)
    return found
