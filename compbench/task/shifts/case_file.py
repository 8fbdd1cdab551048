"""All that staging knows of one case. Twists change it, and then it is written up."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace

from compbench.task.shifts.findings import Clue, Finding
from compbench.task.shifts.pen import Pen, Sender
from compbench.task.shifts.scribe import Drafted
from compbench.task.shifts.working_days import ago, during
from compbench.world.dice import Dice

_OLDEST_MAIL = 10


class CaseFile(ABC):
    """Ages are in working days. Each method by which a twist leaves a trace returns it as a clue."""

    record: Drafted
    age = _OLDEST_MAIL
    """How long ago its story began. It is at least 2."""

    def __init__(self, pen: Pen, dice: Dice) -> None:
        self._pen, self.scribe, self.dice = pen, pen.scribe, dice
        self.findings: dict[str, Finding] = {}
        """By the name of the twist."""
        self.near_misses: list[str] = []
        self.touched: set[str] = set()
        self.companions: list[CaseFile] = []
        """Other cases that a twist has tied to this one."""

    @abstractmethod
    def write_up(self, late: bool) -> Sequence[Clue]:
        """Draft what is left to draft, and return the cues that it has whatever its twists.

        A `late` case is kept out of the queue until it arrives."""

    @property
    def twists(self) -> list[str]:
        ended = any(each.effect == "ends" for each in self.findings.values())
        return [name for name, each in self.findings.items() if not (ended and each.effect == "adjusts")]

    @property
    def pen(self) -> Pen:
        """It has the case's own dice, so that what is drawn for one case changes no other."""
        return replace(self._pen, dice=self.dice)

    def facts(self) -> dict[str, object]:
        """What any mail or note about it may mention."""
        return {"case": self.record}

    def mail(self, meaning: str, sender: Sender, **facts: object) -> Clue:
        return self.reply(None, meaning, sender, self.dice.randint(2, min(self.age, _OLDEST_MAIL)), **facts)

    def reply(self, to: Clue | None, meaning: str, sender: Sender, age: int = 1, **facts: object) -> Clue:
        """A later message, in a thread or not."""
        return self.pen.mail(meaning, sender, during(ago(age), self.dice), self.facts() | facts, to)

    def note(self, record: Drafted, meaning: str, author: Drafted, age: int, **facts: object) -> Clue:
        return self.pen.note(record, meaning, author, during(ago(age), self.dice), self.facts() | facts)

    def was(
        self,
        record: Drafted,
        field: str,
        before: str | Callable[[], str],
        by: Drafted,
        age: int,
        after: str = "",
    ) -> Clue:
        """Someone changed a field: to the value that it has, unless `after` is another."""
        told = {"field": field, "before": before, "after": after or (lambda: record.shown(field))}
        self.scribe.attach("history", record, author=by, written=during(ago(age), self.dice), **told)
        return Clue(record, before)
