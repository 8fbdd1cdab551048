"""What the file of every case has, whatever its type."""

from collections.abc import Sequence

from compbench.authoring import CaseFile, Clue, Dice, Drafted, Finding, ago, clue
from compbench.domains.access.tables import PASSED

from .applications import Application
from .claims import Tied
from .days import ahead
from .names import Allotment
from .office import Office
from .people import Person
from .policy import Duty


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
        self.needs = ""
        """The clearance on which it turns, if any."""
        self.share: Finding = Tied().shown_by()
        """What the twist of the case to which it is a companion means for it."""

    def facts(self) -> dict[str, object]:
        return super().facts() | {"person": self.person}

    def purpose(self) -> str:
        """The wordings of its description go by this."""
        return self.type

    def raised(self, age: int) -> None:
        self.age, self.record["created"] = age, ago(age)

    def colleague(self) -> Person:
        """Someone new in the person's department."""
        return Person(self.office, next(self.names.people), self.dice, self.person.department)

    def other_application(self) -> Application:
        return Application(
            self.office, next(self.names.applications), self.office.old_vendor(self.dice), self.dice
        )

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
        template, facts = self.pen.voice.template(f"description.{self.purpose()}"), self.facts()
        self.record["description"] = template.format_map(facts)
        if late:
            self.record["assigned_to"] = self.dice.choice(self.office.colleagues)
        if self.dice.chance(0.15) and "approval" not in self.touched:
            self.reply(None, "chaser", self.person.manager)
        for other in self.companions:
            assert isinstance(other, Dossier)
            other.findings |= dict.fromkeys(self.findings, other.share)
            other.near_misses += self.near_misses
        return [clue(self.record, "type")]
