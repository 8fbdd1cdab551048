"""The people whom cases are about. Each is new to the directory, so a twist may change anything of theirs."""

from datetime import date

from compbench.authoring import TODAY, Dice, Drafted, ago
from compbench.domains.access.tables import JOB_ROLE
from compbench.domains.office import EMPLOYEE_NUMBER
from compbench.domains.office.filler.names import Name, enrol

from .days import closing
from .names import catalogue
from .office import Office
from .trades import Trade, trades_of

EMPLOYEE, CONTRACTOR, INTERN = "Employee", "Contractor", "Intern"


class Person:
    """As text it is what the application calls them."""

    def __init__(self, office: Office, name: Name, dice: Dice, department: Drafted | None = None) -> None:
        self._office, self._dice = office, dice
        self.department = department or dice.choice(office.departments)
        self.site, self._has_namesake = dice.choice(office.sites), False
        self._common = dice.sample(office.common_groups, len(office.common_groups))
        self.extras, self._is_unsettled = [self.common_group() for _ in range(dice.randint(0, 1))], True
        """The common groups that they have, besides their job's."""
        identity = enrol(name, office.user_ids, office.company.mail_domain)
        office.user_ids.add(identity.user_id)
        self.user = office.pen.scribe.add(
            "user",
            **vars(identity),
            name=" ".join(name),
            department=self.department,
            location=self.site,
            manager=dice.choice(office.managers[self.department["name"]]),
            cost_centre=self.department["cost_centre"],
        )
        self.work_in(dice.choice(trades_of(self.department)))
        self.started(ago(dice.randint(260, 1_500)))
        self.employ(EMPLOYEE)

    def __str__(self) -> str:
        return f"{self.user} ({self.user['user_id']})" if self._has_namesake else str(self.user)

    @property
    def manager(self) -> Drafted:
        manager: Drafted = self.user["manager"]
        return manager

    @property
    def is_contractor(self) -> bool:
        return bool(self.user["employment_type"] == CONTRACTOR)

    @property
    def job_group(self) -> Drafted:
        return self._office.job_groups[self.trade.category]

    def work_in(self, trade: Trade) -> None:
        self.trade = trade
        if self.user.get("title") not in trade.jobs:
            self.user["title"] = self._dice.choice(trade.jobs)

    def employ(self, kind: str, until: date | None = None) -> None:
        """A contract by default outlasts every other date of the shift."""
        end = until or closing(self._dice, 200, 500) if kind == CONTRACTOR else None
        number = None if kind == CONTRACTOR else self._dice.code(EMPLOYEE_NUMBER)
        self.user.update(employment_type=kind, contract_end=end, employee_number=number)
        if kind == INTERN:
            self.started(ago(self._dice.randint(135, 200)))

    def started(self, day: date) -> None:
        self.user.update(start_date=day, created=min(day, ago(7)))

    def starts(self, day: date) -> None:
        """They are a joiner, with a disabled account that is in no group."""
        self.started(day)
        self.user["active"], self._is_unsettled = False, False

    def namesake(self) -> "Person":
        """Someone of the same name in another department."""
        elsewhere = self._dice.choice([it for it in self._office.departments if it is not self.department])
        other = Person(self._office, (self.user["first_name"], self.user["last_name"]), self._dice, elsewhere)
        self._has_namesake = other._has_namesake = True
        return other

    def common_group(self) -> Drafted:
        """One that they have had nothing to do with so far."""
        return self._common.pop()

    def hold(self, group: Drafted, **values: object) -> Drafted:
        granted = min(max(self.user["start_date"], ago(self._dice.randint(30, 250))), TODAY)
        values = {"created": granted, "expiry": lambda: self.user["contract_end"]} | values
        return self._office.applications[id(group["application"])].enrol(self.user, group, **values)

    def settle_in(self) -> list[Drafted]:
        """Give them their usual groups and any sponsor, if they have none yet, and return the groups."""
        usual, self._is_unsettled = [self.job_group, *self.extras] * self._is_unsettled, False
        if usual and self.is_contractor:
            sponsor, agency = self._office.managers[self.department["name"]][0], catalogue()["agencies"]
            about = {"contractor": self.user, "owner": sponsor, "agency": self._dice.choice(agency)}
            self._office.pen.scribe.add("sponsorship", **about, created=self.user["start_date"])
        for group in usual:
            self.hold(group, source=JOB_ROLE)
        return usual
