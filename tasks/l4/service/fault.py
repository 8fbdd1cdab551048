"""A call about a service that does not work, and the systems behind it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from types import MappingProxyType
from typing import Literal

from compbench.authoring import Clue, Dice, Drafted, Finding, clue, during, implied
from compbench.domains.support import calls as c

from .call import Call
from .implications import Outage, Precedent, Route
from .site import Site, days_ago

Cleared = Literal["", "before", "after"]


class Fault(Call):
    """It relies on `service`, `server`, `access_point` and `switch`, and nothing is wrong with them."""

    kind, priorities = "fault", (c.HIGH, c.NORMAL, c.NORMAL)
    waits, hours = MappingProxyType({0: 1, 1: 1}), (16, 18)

    def __init__(self, site: Site, dice: Dice, like: "Fault | None" = None, shares: str = "") -> None:
        """It has in common with `like` the things that `shares` names."""
        shared = {name: getattr(like, name) for name in shares.split()}
        super().__init__(site, dice, dice.choice(c.FAULTS), shared.get("caller"))
        self.switch: Drafted = shared.get("switch") or site.item(dice, c.SWITCH)
        self.access_point: Drafted = shared.get("access_point") or site.item(
            dice, c.ACCESS_POINT, self.switch
        )
        self.server: Drafted = shared.get("server") or site.item(dice, c.SERVER)
        self.service: Drafted = shared.get("service") or site.item(dice, c.SERVICE, self.server)
        self.computer: Drafted = shared.get("computer") or self.laptop(self.caller, self.access_point)
        others = [it for it in self.office.owners if it is not self.service["group"]]
        self.solver = dice.choice(others)
        """A group that may have closed the service's calls."""
        self._changer = dice.choice([it for it in others if it["category"] in ("Software", "Database")])
        self.record.update(item=self.service, device=self.computer)

    @property
    def topic(self) -> str:
        return str(self.service).partition(" (")[0]

    @property
    def first_heard(self) -> datetime:
        """When the first call of its plot was opened."""
        first: datetime = min(call["created"] for call in self.site.calls)
        return first

    def facts(self) -> dict[str, object]:
        return super().facts() | {"app": self.topic}

    def describe(self) -> str:
        symptom = self.say(f"symptom.{self.record['category']}")
        return f"{symptom} {self.say(self.dice.choice(('said.guess', 'said.tried')))}"

    def groups(self) -> list[Drafted]:
        """Those to which it may come to be assigned."""
        findings = [*self.findings.values(), *map(Finding, self.given)]
        small = [it.item["group"] for it in implied(findings, Outage) if it.is_small]
        sent = [it.group for it in implied(findings, Route)] + [
            it.group for it in implied(findings, Precedent)
        ]
        return [*small, *sent] or [self.service["group"]]

    def companion(self, shares: str) -> "Fault":
        self.companions.append(other := Fault(self.site, self.dice, self, shares))
        return other

    def laptop(self, user: Drafted | None, access_point: Drafted, **values: object) -> Drafted:
        model = self.dice.choice(self.office.supported("Laptop"))
        return self.site.device(self.dice, model, user, access_point=access_point, **values)

    def elsewhere(self) -> Drafted:
        """An access point on another switch."""
        return self.site.item(self.dice, c.ACCESS_POINT, self.site.item(self.dice, c.SWITCH))

    def alert(
        self, item: Drafted, severity: str = c.CRITICAL, cleared: Cleared = "", summary: str = ""
    ) -> Clue:
        """It was raised before anyone called, and may have `cleared` before that or after this call."""
        gap, lasted = (timedelta(minutes=self.dice.randint(8, most)) for most in (50, 110))
        ended = {"before": self.first_heard - 2 * gap, "after": self.opened + gap}.get(cleared)
        raised = min(self.first_heard, ended or datetime.max) - lasted
        about = {"severity": severity, "summary": summary or self.say(f"alert.{severity}.{item['type']}")}
        return clue(self.scribe.add("alert", item=item, created=raised, cleared=ended, **about), "severity")

    def problem(self, item: Drafted, state: str = c.OPEN, **values: object) -> Drafted:
        about = {"summary": f"Outage of {item}", "created": self.first_heard.date(), **values}
        by = {"group": item["group"], "opened_by": self.dice.choice(self.office.colleagues)}
        return self.scribe.add("trouble", item=item, state=state, **by, **about)

    def change(self, item: Drafted, days: int, state: str = "Implemented") -> Drafted:
        """So many days before the first call. Nobody who changes what is under the service owns it."""
        day = self.first_heard.date() - timedelta(days)
        item["window"] = c.WEEKDAYS[day.weekday()]
        group = self._changer if item is self.server else item["group"]
        summary = self.say(f"changes.{item['type']}")
        about = {"summary": summary, "day": day, "group": group, "created": day - timedelta(21)}
        return self.scribe.add("maintenance", item=item, state=state, **about)

    def closed_call(self, days: int, group: Drafted, category: str = "") -> Drafted:
        """About the same service, so many days before today."""
        category = category or self.record["category"]
        return self.scribe.add(
            "call",
            state=c.CLOSED,
            caller=self.bystander(),
            assigned_to=self.dice.choice(self.office.colleagues),
            category=category,
            created=during(days_ago(days), self.dice),
            summary=self.say(f"summary.{category}"),
            description=self.say(f"symptom.{category}"),
            item=self.service,
            group=group,
            outcome=self.say(f"outcome.{category}"),
        )

    def other_category(self) -> str:
        return self.dice.choice([it for it in c.FAULTS if it != self.record["category"]])

    def _change_long_ago(self, item: Drafted) -> None:
        """On its maintenance day, and too early to be blamed."""
        days = self.rules.suspect + self.dice.choice((1, 1, 1, 1, 8, 20, 45))
        days += (self.first_heard.weekday() - days - c.WEEKDAYS.index(item["window"])) % 7
        self.change(item, days)

    def write_up(self, late: bool) -> Sequence[Clue]:
        """Healthy systems have alerts, changes and past calls too."""
        dice, items = self.dice, (self.service, self.server, self.access_point, self.switch)
        if dice.chance(0.35):
            self.alert(dice.choice(items), c.WARNING, dice.choice(("", "before", "after")))
        if dice.chance(0.35):
            self._change_long_ago(dice.choice(items))
        if dice.chance(0.3):
            self.note(
                self.service, "service", self.office.head_of(self.service["group"]), dice.randint(8, 90)
            )
        if dice.chance(0.4) and "precedent" not in self.touched:
            self.closed_call(dice.randint(12, 200), self.service["group"], dice.choice(c.FAULTS))
        if dice.chance(0.3) and "precedent" not in self.touched:
            self.closed_call((self.rules.precedent or 10) + dice.randint(1, 15), self.solver)
        return super().write_up(late)
