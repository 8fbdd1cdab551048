"""What the file of every case has, whatever its type."""

from collections.abc import Sequence

from compbench.authoring import CaseFile, Clue, Dice, Drafted, Finding, Happening, ago, clue
from compbench.domains.access.tables import PASSED

from .applications import Application
from .claims import Stopgap, Tied
from .days import ahead
from .letters import with_reason
from .names import Allotment
from .office import Office
from .people import Person
from .trades import Duty, Trade


class Dossier(CaseFile):
    def __init__(
        self, office: Office, names: Allotment, dice: Dice, type: str, person: Person | None
    ) -> None:
        super().__init__(office.pen, dice)
        self.office, self.rules, self.names, self.type = office, office.rules, names, type
        self.person = person or Person(office, next(names.people), dice)
        self.record = self.scribe.add(
            "access_request", type=type, person=self.person.user, assigned_to=office.clerk
        )
        self.raised(dice.randint(2, 6))
        self._peer = dice.choice(office.owners[self.person.department["name"]])
        self.needs = ""
        """The clearance on which it turns, if any."""
        self.stopgaps: list[Stopgap] = []
        """Those of a near miss too, which end all the same if the colleague is granted the group in error."""
        self.share: Finding = Tied().shown_by()
        """What the twist of the case to which it is a companion means for it."""

    def facts(self) -> dict[str, object]:
        first_names = {"given": self.person.user["first_name"], "peer": self._peer["first_name"]}
        return super().facts() | {"person": self.person, "department": self.person.department, **first_names}

    def reply(
        self, to: Clue | None, meaning: str, sender: Drafted | str, age: int = 1, **facts: object
    ) -> Clue:
        told = super().reply(to, meaning, sender, age, **facts)
        return with_reason(told, self.pen, meaning, sender, self.facts() | facts)

    def news(self, pen: Happening, meaning: str, sender: Drafted | str, **facts: object) -> Clue:
        """A message that comes during the shift."""
        return with_reason(
            pen.news(self, meaning, sender, **facts), pen, meaning, sender, self.facts() | facts
        )

    def closed_case(self, person: Person, **values: object) -> dict[str, object]:
        """Another of this type, which a colleague has dealt with. Returns the facts for mail about it."""
        about = {"type": self.type, "person": person.user, "raised_by": person.manager, "created": ago(7)}
        case = self.scribe.add("access_request", **about | values, assigned_to=self.office.colleagues[0])
        return {"case": case, "person": person, "given": person.user["first_name"]}

    def description(self) -> str:
        return self.pen.voice.say(f"description.{self.type}", **self.facts())

    def raised(self, age: int) -> None:
        self.age, self.record["created"] = age, ago(age)

    @property
    def trade(self) -> Trade:
        """That of the job which the person has once the case is done."""
        return self.person.trade

    def colleague(self) -> Person:
        """Someone new who does the same kind of work."""
        other = Person(self.office, next(self.names.people), self.dice, self.person.department)
        other.work_in(self.person.trade)
        return other

    def other_application(self, trade: Trade | None = None) -> Application:
        name, vendor = next(self.names.applications), self.office.old_vendor(self.dice)
        return Application(self.office, name, vendor, trade or self.trade, self.dice)

    def other_group(self, duty: Duty | None = None, **traits: object) -> Drafted:
        """In an application of its own."""
        return self.other_application().group(duty, **traits)

    def other_department(self) -> Drafted:
        return self.dice.choice([it for it in self.office.departments if it is not self.person.department])

    def clearance(self, subject: str, valid: bool = True, state: str = PASSED) -> Drafted:
        expiry = ahead(self.dice, 5, 300) if valid else ahead(self.dice, -40, -3)
        dates = {"expiry": expiry, "created": expiry.replace(expiry.year - 1)} if state == PASSED else {}
        about = {"person": self.person.user, "subject": subject, "state": state, "created": ago(self.age)}
        return self.scribe.add("clearance", **about | dates)

    def tie(self, other: "Dossier", first: bool) -> None:
        """Make it a companion, which comes `first` in the queue or after this case, and usually far off."""
        earlier, later = (other, self) if first else (self, other)
        earlier.raised(self.dice.randint(4, 6))
        later.raised(self.dice.randint(2, 3))
        self.companions.append(other)

    def write_up(self, late: bool) -> Sequence[Clue]:
        self.person.settle_in()
        self.record["description"] = self.description()
        if late:
            self.record["assigned_to"] = self.dice.choice(self.office.colleagues)
        if self.dice.chance(0.15) and not self.touched & {"approval", "withdrawal", "date"}:
            self.reply(None, "chaser", self.person.manager)
        for other in self.companions:
            assert isinstance(other, Dossier)
            other.findings |= dict.fromkeys(self.findings, other.share)
            other.near_misses += self.near_misses
        return [clue(self.record, "type")]
