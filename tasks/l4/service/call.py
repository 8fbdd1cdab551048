"""What the file of every call has, whatever the call is about."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from datetime import datetime, time, timedelta
from typing import ClassVar

from compbench.authoring import TODAY, CaseFile, Clue, Dice, Drafted, Implication, Pen, ago, clue
from compbench.domains.support.calls import HIGH, NORMAL, TO_DO

from .site import Site, days_ago
from .wording import story

_CLOSING_HOUR = 18


class Call(CaseFile):
    kind: ClassVar[str]
    """As the wordings name it."""
    waits: ClassVar[Mapping[int, float]] = {0: 3, 1: 3, 2: 2, 3: 2, 4: 1}
    """How often it has been in the queue for so many working days."""
    hours: ClassVar[tuple[int, int]] = (8, 17)
    """Between which it was opened, if that was before today."""
    priorities: ClassVar[Sequence[str]] = (NORMAL,)

    def __init__(self, site: Site, dice: Dice, category: str, caller: Drafted | None = None) -> None:
        super().__init__(site.office.pen, dice)
        self.site, self.office, self.rules = site, site.office, site.office.rules
        self.boss = dice.choice(self.office.managers)
        self.caller = caller or site.person(dice, self.boss.user)
        self.record = self.scribe.add(
            "call", state=TO_DO, caller=self.caller, category=category, assigned_to=self.office.clerk
        )
        site.calls.append(self.record)
        self.opens(dice.weighted(self.waits))
        self._last_word = datetime.min
        self.has_written = False
        """There is mail about it that idle words from the caller might seem to take back."""
        self.given: list[Implication] = []
        """What is so of it without being a twist, as the outage behind a near miss is."""

    @property
    def is_alone(self) -> bool:
        """No other call is tied to it."""
        return len(self.site.calls) == 1

    @property
    def opened(self) -> datetime:
        opened: datetime = self.record["created"]
        return opened

    @property
    @abstractmethod
    def topic(self) -> str:
        """What the subject of a mail calls it."""

    @abstractmethod
    def describe(self) -> str:
        """What the caller wrote."""

    def opens(self, waited: int) -> None:
        """So many working days ago. One of today leaves time for what is written before the shift."""
        first, last = (60 * hour for hour in self.hours) if waited else (7 * 60, 8 * 60 + 35)
        minutes = self.dice.randint(first, last)
        self.waited = waited
        self.record["created"] = datetime.combine(ago(waited), time(*divmod(minutes, 60)))

    def was_opened_before_today(self) -> None:
        if not self.waited:
            self.opens(1)

    def facts(self) -> dict[str, object]:
        return super().facts() | {"caller": self.caller, "topic": self.topic}

    def story(self, pen: Pen, name: str) -> list[str]:
        """One that suits this kind of call."""
        return story(pen, f"{name}.{self.kind}", **self.facts())

    def say(self, meaning: str, **facts: object) -> str:
        return self.pen.voice.say(meaning, **self.facts() | facts)

    def follow_up(
        self, meaning: str, to: Clue | None = None, by: Drafted | None = None, **facts: object
    ) -> Clue:
        """Mail since the call was opened, by default from the caller."""
        self.has_written = True
        return self.pen.mail(meaning, by or self.caller, self._a_while_later(), self.facts() | facts, to)

    def remark(self, meaning: str, written: datetime | None = None, **facts: object) -> Drafted:
        """A work note on the call, by the colleague who is returned."""
        author = self.dice.choice(self.office.colleagues)
        self.pen.note(self.record, meaning, author, written or self._a_while_later(), self.facts() | facts)
        return author

    def _a_while_later(self) -> datetime:
        """Than all that has been written about it, in working hours and before the shift."""
        last = max(self.opened, self._last_word)
        then = last + timedelta(minutes=self.dice.randint(*(3, 10) if last.date() == TODAY else (15, 170)))
        if then.hour >= _CLOSING_HOUR:
            morning = then.date() + timedelta(3 if then.date() == ago(1) else 1)
            then = datetime.combine(morning, time(8, self.dice.randrange(30)))
        self._last_word = then
        return then

    @staticmethod
    def matter(pen: Pen) -> str:
        return f"{pen.voice.say('matters')}, {pen.dice.code('LM-###')}"

    def legal_hold(self, person: Drafted, is_active: bool = True) -> Clue:
        about = {"matter": self.matter(self.pen), "created": days_ago(self.dice.randint(20, 300))}
        hold = self.scribe.add(
            "legal_hold", user=person, state="Active" if is_active else "Released", **about
        )
        return clue(hold, "state")

    def bystander(self) -> Drafted:
        return self.dice.choice(self.office.locals[self.site.location["id"]] or self.office.bystanders)

    def write_up(self, late: bool) -> Sequence[Clue]:
        dice, record = self.dice, self.record
        description = " ".join([self.describe(), *[self.say("said.aside")] * dice.chance(0.25)])
        record.update(description=description, summary=self.say(f"summary.{record['category']}"))
        record["priority"] = dice.choice([it for it in self.priorities if it != HIGH or not self.waited])
        if late:
            record["assigned_to"] = dice.choice(self.office.colleagues)
        if dice.chance(0.25) and not self.has_written:
            self.follow_up(f"more.{self.kind}")
        if dice.chance(0.45):
            self.remark(f"triage.{self.kind}")
        return [clue(record, "category")]
