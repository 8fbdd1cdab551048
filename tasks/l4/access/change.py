"""The file of a joiner, a mover or a leaver. It begins with nothing unusual."""

from collections.abc import Sequence
from datetime import date

from compbench.authoring import Clue, Dice, Drafted, Pen, ago, in_full
from compbench.domains.access.tables import JOINER, LEAVER, MOVER

from .days import ahead
from .dossier import Dossier
from .forms import Form
from .names import Allotment, catalogue
from .office import Office
from .people import Person
from .trades import Trade, next_job

SCREENING = "Background check"
_WORDS = {
    JOINER: {"occasion": "first day", "changing": "joining us"},
    MOVER: {"occasion": "transfer date", "changing": "changing department"},
    LEAVER: {"occasion": "last day", "changing": "leaving"},
}


class Change(Dossier):
    """Its lists say what is to be done. A twist that plants something also enters it there."""

    def __init__(
        self, office: Office, names: Allotment, dice: Dice, type: str, person: Person | None = None
    ) -> None:
        super().__init__(office, names, dice, type, person)
        title = self.person.user["title"]
        title, self._trade = next_job(title, dice) if type == MOVER else (title, self.person.trade)
        self.department = office.department(self._trade)
        self.manager = (
            dice.choice(office.managers[self.department["name"]]) if type == MOVER else self.person.manager
        )
        """With `department`, what the person has after the change."""
        self.form = Form(type, self.person, self.department, self.manager, office.partner, title)
        self.gets, self.loses = list[Drafted](), list[Drafted]()
        self.keeps: list[tuple[Drafted, date]] = []
        """Groups, each with the last day of its handover."""
        self.owns, self.dormant = list[Drafted](), list[Drafted]()
        self.heirs = [self.manager]
        """The first choice comes first."""
        self._jobs = dice.sample(catalogue()["jobs"], len(catalogue()["jobs"]))
        self.is_screened = type == JOINER
        self.record.update(raised_by=office.partner, effective=lambda: self.form.day)
        if type == LEAVER:
            self.dated(ago(dice.randint(1, 4)))
            self._system = self.other_application().brand
            if dice.chance(0.4):
                self.owns.append(self.service_account(ahead(dice, 4 - self.rules.dormant, -1)))
            if dice.chance(0.4):
                self.succeeded_by(self.colleague().user)
        else:
            self.dated(
                ahead(dice, self.rules.lead // 3, self.rules.lead - 3)
                if type == JOINER
                else ago(dice.randint(0, 1))
            )
            self.record.update(department=self.department, manager=self.manager)
            self.wants(office.job_groups[self.trade.category])
            self.wants(self.person.common_group())
        if type == MOVER:
            self.record["title"] = title
            self.form.kept += self.person.extras
            self.loses.append(self.person.job_group)

    @property
    def trade(self) -> Trade:
        return self._trade

    def facts(self) -> dict[str, object]:
        job = {"title": self.form.title, "destination": self.department, "manager": self.manager}
        return super().facts() | _WORDS[self.type] | job

    def dated(self, day: date) -> None:
        self.form.day = self.day = day
        """The true date, which the form has unless the HR partner has written since."""
        if self.type == JOINER:
            self.person.starts(day)

    def date_mailed(self, sender: Drafted, day: date) -> Clue:
        way = "later" if day > self.form.day else "earlier"
        return self.reply(None, "date_moved", sender, day=in_full(day), topic=f"{way}.{self.type}")

    def wants(self, group: Drafted, allowed: bool = True) -> None:
        self.form.groups.append(group)
        self.gets += [group] * allowed

    def wants_instead(self, group: Drafted, allowed: bool) -> None:
        """In place of the common group on the form."""
        del self.form.groups[1], self.gets[1]
        self.wants(group, allowed)

    def would_keep(self, group: Drafted, allowed: bool, **membership: object) -> None:
        """The mover has it, and the new manager confirms it on the form."""
        self.person.hold(group, **membership)
        self.form.kept.append(group)
        self.loses += [group] * (not allowed)

    def succeeded_by(self, user: Drafted) -> None:
        """As the form has it."""
        self.form.successor, self.heirs = user, [user, self.manager]

    def service_account(self, last_used: date, pen: Pen | None = None, **values: object) -> Drafted:
        """In the person's name. An event gives its `pen`."""
        job, purpose = self._jobs[0] if pen else self._jobs.pop()  # An event must leave the file as it is.
        pen, owner = pen or self.pen, self.person.user
        about = {
            "name": f"svc {self._system} {job}".lower().replace(" ", "-"),
            "purpose": purpose,
            "owner": owner,
        }
        created = ago(pen.dice.randint(160, 250))
        return pen.scribe.add("service_account", **about, last_used=last_used, created=created, **values)

    def attach(self, form: Form, pen: Pen, signed: date) -> None:
        template = self.office.template
        content = form.print(pen, template.labels, signed)
        paper = {"name": template.labels[self.type], "layout": template.layout, "content": content}
        pen.scribe.attach("document", self.record, **paper, created=signed)

    def write_up(self, late: bool) -> Sequence[Clue]:
        if self.is_screened:
            checked = ago(self.age + self.dice.randint(0, 12))
            self.clearance(SCREENING).update(created=checked, expiry=checked.replace(checked.year + 1))
        self.attach(self.form, self.pen, ago(self.age))
        return [*super().write_up(late), Clue(self.record, in_full(self.form.day))]
