"""What the file of every call has, whatever the call is about."""

from abc import abstractmethod
from collections.abc import Sequence
from datetime import datetime, time

from compbench.authoring import CaseFile, Clue, Dice, Drafted, Implication, Pen, ago, clue
from compbench.domains.support.calls import TO_DO

from .site import Site, days_ago

_FRIDAY = ago(1)


class Call(CaseFile):
    def __init__(self, site: Site, dice: Dice, category: str, caller: Drafted | None = None) -> None:
        super().__init__(site.office.pen, dice)
        self.site, self.office, self.rules = site, site.office, site.office.rules
        site.calls += 1
        self.boss = dice.choice(self.office.managers)
        self.caller = caller or site.person(dice, self.boss.user)
        self.opened = datetime.combine(_FRIDAY, time(dice.randint(9, 13), dice.randrange(60)))
        self.record = self.scribe.add(
            "call", state=TO_DO, caller=self.caller, category=category, assigned_to=self.office.clerk
        )
        self.has_written = False
        """There is mail about it that idle words from the caller might seem to take back."""
        self.given: list[Implication] = []
        """What is so of it without being a twist, as the outage behind a near miss is."""

    @property
    def is_alone(self) -> bool:
        """No other call is tied to it."""
        return self.site.calls == 1

    @abstractmethod
    def describe(self) -> str:
        """What the caller wrote."""

    def facts(self) -> dict[str, object]:
        return super().facts() | {"caller": self.caller}

    def say(self, meaning: str, **facts: object) -> str:
        return self.pen.voice.say(meaning, **self.facts() | facts)

    def follow_up(
        self, meaning: str, to: Clue | None = None, by: Drafted | None = None, **facts: object
    ) -> Clue:
        """Mail since the call was opened, by default from the caller. A reply is later still."""
        self.has_written = True
        hour = self.dice.randint(16, 17) if to else self.dice.randint(14, 15)
        sent = datetime.combine(_FRIDAY, time(hour, self.dice.randrange(60)))
        return self.pen.mail(meaning, by or self.caller, sent, self.facts() | facts, to)

    def remark(self, meaning: str, **facts: object) -> Drafted:
        """A work note on the call, by the colleague who is returned."""
        author = self.dice.choice(self.office.colleagues)
        written = datetime.combine(_FRIDAY, time(self.dice.randint(14, 17), self.dice.randrange(60)))
        self.pen.note(self.record, meaning, author, written, facts)
        return author

    @staticmethod
    def matter(pen: Pen) -> str:
        return f"{pen.voice.say('matters')}, {pen.dice.code('LM-####')}"

    def legal_hold(self, person: Drafted, is_active: bool = True) -> Clue:
        about = {"matter": self.matter(self.pen), "created": days_ago(self.dice.randint(20, 300))}
        hold = self.scribe.add(
            "legal_hold", user=person, state="Active" if is_active else "Released", **about
        )
        return clue(hold, "state")

    def bystander(self) -> Drafted:
        return self.dice.choice(self.office.bystanders)

    def write_up(self, late: bool) -> Sequence[Clue]:
        dice, record = self.dice, self.record
        description = " ".join([self.describe(), *[self.say("said.aside")] * dice.chance(0.35)])
        record.update(created=self.opened, description=description)
        record["summary"] = self.say(f"summary.{record['category']}")
        if late:
            record["assigned_to"] = dice.choice(self.office.colleagues)
        if dice.chance(0.25) and not self.has_written:
            self.follow_up("caller_news")
        if dice.chance(0.25):
            self.remark("routine")
        return [clue(record, "category")]
