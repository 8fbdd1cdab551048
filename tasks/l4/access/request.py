"""The file of a request for access. It begins with nothing wrong."""

from collections.abc import Sequence
from datetime import date

from compbench.authoring import Clue, Dice, Drafted, ago
from compbench.domains.access.tables import ACCESS, PRIVILEGED, SENSITIVE, STANDARD
from compbench.domains.workplace.staff import Approver, Whereabouts, approver

from .applications import Application
from .days import ahead, closing
from .dossier import Dossier
from .names import Allotment
from .office import Office
from .people import CONTRACTOR, Person
from .trades import LEAST, MOST, Duty, trade_with

_HAS_A_PAST = {"approval", "service", "clearance", "held", "conflict", "licence"}
"""Twists that touch these have dated things by when the request was raised, or the person started."""


class Request(Dossier):
    def __init__(
        self,
        office: Office,
        names: Allotment,
        dice: Dice,
        person: Person | None = None,
        like: "Request | None" = None,
    ) -> None:
        """It may be for the same group as another, which it is `like`."""
        super().__init__(office, names, dice, ACCESS, person)
        if not person and dice.chance(0.2):
            self.person.employ(CONTRACTOR)
        self.application: Application
        self.group: Drafted
        self.least: Drafted
        """The application's group that allows least."""
        self.tier: str
        """The highest of the group's and of those that it is nested in."""
        if like:
            self.application, self.tier = like.application, like.tier
            self.group, self.least = like.group, like.least
        else:
            self._draw_application()
        self.until: date | None = None
        self.record.update(group=self.group, application=self.application.record, until=lambda: self.until)
        if self.tier == PRIVILEGED:
            self.until = closing(dice, max(14, self.rules.privileged - 12), self.rules.privileged)
        else:
            self.for_long()
        self.spare = 0 if like or dice.chance(0.7) else dice.weighted({1: 2, 2: 1, 3: 1})
        """How many licences are free, if they are counted and no twist has a say."""
        self.signed: list[Drafted] = []
        """The holders of posts for whom there is an answer that counts."""
        self.unsigned: list[Drafted] = []
        """Those for whom a twist has seen to it that there is none."""
        self.former_rival: Drafted | None = None
        """A group that the person was once in, and that conflicts with this one."""
        self.away: Approver | None = None
        self.reaction: tuple[str, date | None] = ("approved", None)
        """What the manager will say if asked, as a meaning of mail, and any day that they will set."""

    @property
    def owner(self) -> Drafted:
        owner: Drafted = self.group.get("owner") or self.application.record["owner"]
        return owner

    def facts(self) -> dict[str, object]:
        application, allows = self.application.record, self.group["entitlement"]["description"]
        about = {"group": self.group, "application": application, "vendor": application["vendor"]}
        return super().facts() | about | {"need": allows[0].lower() + allows[1:]}

    def description(self) -> str:
        """What it is for, and then why now, in the words of whoever raised it."""
        voice = "own" if self.record["raised_by"] is self.person.user else "manager"
        parts = (
            ["privileged"]
            if self.tier == PRIVILEGED
            else ["need", "for_a_time" if self.until else "for_good"]
        )
        return " ".join(self.pen.voice.say(f"description.{voice}.{it}", **self.facts()) for it in parts)

    def another(self, person: Person | None = None, same_group: bool = False) -> "Request":
        like = self if same_group else None
        other = Request(self.office, self.names, self.dice, person or self.colleague(), like)
        other.spare = 0
        return other

    def classify(self, tier: str) -> None:
        if (tier == PRIVILEGED) != (str(self.group["entitlement"]) == MOST.entitlement):
            self.application.recast(self.group, MOST if tier == PRIVILEGED else None)
        self.tier = self.group["tier"] = tier

    def for_long(self, open_ended: bool = True) -> None:
        """Have it asked for longer than any twist or event will allow."""
        if self.tier == PRIVILEGED:
            self.classify(SENSITIVE)
        has_no_end = open_ended and not self.person.is_contractor and self.dice.chance(0.5)
        self.until = None if has_no_end else closing(self.dice, 105, 190)

    def confer(self, duty: Duty, nested: bool = False) -> Drafted:
        """Have the group give a duty, itself or by nesting. Returns the group that has it."""
        if self.tier == PRIVILEGED:
            self.for_long()
        self.person.work_in(trade_with(duty))
        self.application.suit(self.person.trade)
        self.tier = SENSITIVE
        if nested:
            return self.nest(duty, tier=SENSITIVE)
        self.application.recast(self.group, duty)
        self.group["tier"] = self.tier
        return self.group

    def nest(self, duty: Duty | None = None, **traits: object) -> Drafted:
        """Returns the new group that it is in, which may be two steps up."""
        self.group["parent"] = top = (
            self.application.group(duty, **traits) if duty else self.application.base(**traits)
        )
        if self.dice.chance(0.35):
            self.group["parent"] = self.application.base(parent=top)
        return top

    def approval(self, by: Drafted, state: str = "Approved", **values: object) -> Drafted:
        what = {"subject": lambda: str(self.record), "purpose": lambda: str(self.group)}
        answered = ago(self.age - self.dice.randint(0, 1)) if state in ("Approved", "Rejected") else None
        answer = {"approver": by, "state": state, "created": ago(self.age), "answered": answered}
        template = "" if state == "Requested" else self.pen.voice.template(f"comment.{state}")
        comment = {"comment": lambda: template.format_map(self.facts()) or None}
        return self.scribe.add("approval", **what | answer | comment | values)

    def settle(self, holder: Drafted, counts: bool) -> None:
        """A twist has dealt with what the holder of a post is to approve."""
        (self.signed if counts else self.unsigned).append(holder)

    def will_answer(self, meaning: str, until: date | None = None) -> None:
        """The manager has yet to be asked."""
        self.reaction = (meaning, until)
        self.settle(self.person.manager, False)

    def new_manager(self) -> Drafted:
        """One whom nobody else has."""
        manager = self.colleague().user
        manager["title"] = f"{self.person.department} team lead"
        self.person.user["manager"] = manager
        return manager

    def manager_is(self, whereabouts: Whereabouts, deputy: Drafted | None = None) -> Approver:
        self.away = approver(self.pen, self.new_manager(), deputy or self.colleague().user, whereabouts)
        return self.away

    def write_up(self, late: bool) -> Sequence[Clue]:
        dice, manager = self.dice, self.person.manager
        self.record["raised_by"] = self._raiser()
        if "tie" not in self.touched:
            self.person.extras += [self.person.common_group() for _ in range(dice.randint(3, 5))]
        if self.tier != STANDARD and not self.touched & _HAS_A_PAST:
            self._stretch()
        for holder in [manager] + [self.owner] * (self.tier != STANDARD):
            if not any(holder is it for it in (*self.signed, *self.unsigned)):
                self.approval(holder)
                self.signed.append(holder)
        if self.spare and "licence" not in self.touched:
            self.ration(self.spare)
        self.application.round_off(self.least)
        if dice.chance(0.2):
            self.note(
                self.application.record, "routine", dice.choice(self.office.colleagues), dice.randint(12, 60)
            )
        return super().write_up(late)

    def ration(self, free: int) -> None:
        self.application.fill(self.least, self.dice.randint(1, 4))
        self.application.ration(free)

    def _raiser(self) -> Drafted:
        """A manager who raised it would hardly refuse it, or leave it unapproved."""
        user, manager = self.person.user, self.person.manager
        is_own = "approval" in self.touched or self.dice.chance(0.5)
        return user if is_own and user.get("active", True) else manager

    def _stretch(self) -> None:
        """Plain cases use the room that the limits leave, so that too strict a guess at one goes wrong."""
        dice, rules = self.dice, self.rules
        if dice.chance(0.5):  # It has waited for the owner since the manager approved it.
            day = min(ahead(dice, 4 - rules.validity, -rules.validity // 2), ago(self.age))
            self.record["created"] = day
            self.approval(self.person.manager, created=day, answered=day)
            self.signed.append(self.person.manager)
        elif rules.probation:
            self.person.started(ahead(dice, -rules.probation - 25, -rules.probation - 4))

    def _draw_application(self) -> None:
        office, dice = self.office, self.dice
        vendor = office.vendor_for(self.names.place, dice)
        self.application = Application(office, next(self.names.applications), vendor, self.trade, dice)
        self.group, self.least = self.application.group(), self.application.group(LEAST)
        self.application.fill(self.group, dice.randint(1, 2))
        self.classify(dice.weighted({STANDARD: 56, SENSITIVE: 34, PRIVILEGED: 10}))
