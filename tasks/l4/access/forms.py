"""The forms that Human Resources sends for a joiner, a mover or a leaver."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING

from compbench.authoring import LAYOUTS, TODAY, Drafted, Pen, in_full
from compbench.domains.access.tables import JOINER, LEAVER, MOVER

if TYPE_CHECKING:
    from .people import Person


@dataclass(frozen=True)
class Template:
    """A company's forms all look alike."""

    layout: str
    labels: Mapping[str, str]

    @classmethod
    def draw(cls, pen: Pen) -> "Template":
        of_each_type = (f"{it}{type}" for it in ("", "date.") for type in (JOINER, MOVER, LEAVER))
        labels = {it: pen.voice.say(f"form.{it}") for it in (*of_each_type, "groups", "small_print")}
        return cls(pen.dice.choice(LAYOUTS), labels)


@dataclass
class Form:
    type: str
    person: "Person"
    department: Drafted
    manager: Drafted
    partner: Drafted
    title: str
    """With the department and the manager, what the person has after the change."""
    day: date = TODAY
    groups: list[Drafted] = field(default_factory=list)
    kept: list[Drafted] = field(default_factory=list)
    """Those of a mover's groups that the new manager confirms."""
    model: Drafted | None = None
    """The colleague whose access it asks to copy."""
    successor: Drafted | None = None
    is_rehire: bool = False

    def print(self, pen: Pen, labels: Mapping[str, str], signed: date) -> str:
        say, dice = pen.voice.say, pen.dice
        particulars = self._particulars(labels[f"date.{self.type}"], say)
        parts = [
            f"# {labels[self.type]}",
            f"{pen.scribe.world.company.name} · Human Resources · Ref. {dice.code('HR-#####')}",
            "## Particulars",
            *(f"**{label}:** {value}" for label, value in particulars.items() if value),
        ]
        if self.groups:
            listed = dice.sample(self.groups, len(self.groups))
            rows = (f"| {it} | {it['application']} | {it['entitlement']['description']} |" for it in listed)
            table = "\n".join(["| Group | Application | Needed to |", "|---|---|---|", *rows])
            parts += [f"## {labels['groups']}", table]
        if self.type == MOVER:
            kept = [say("form.kept", group=it) for it in dice.sample(self.kept, len(self.kept))]
            parts += ["## Present access that the new manager confirms", *(kept or ["None."])]
        remarks = [say("form.rehire" if self.is_rehire else f"form.remark.{self.type}")]
        remarks += [say("form.model", colleague=self.model)] if self.model else []
        remarks += [say("form.successor", successor=self.successor)] if self.successor else []
        parts += ["## Remarks", *dice.sample(remarks, len(remarks))]
        parts += [
            f"Signed by {self.manager} and {self.partner} on {in_full(signed)}.",
            f"*{labels['small_print']}*",
        ]
        return "\n\n".join(parts)

    def _particulars(self, occasion: str, say: Callable[[str], str]) -> dict[str, object]:
        user = self.person.user
        particulars = {
            "Name": user,
            "User ID": user["user_id"],
            "Employee number": user["employee_number"],
            "Job title": user["title"],
            "Employment": user["employment_type"],
            "Contract ends": user["contract_end"] and in_full(user["contract_end"]),
            "Location": self.person.site,
            "Department": self.person.department,
            "Line manager": self.person.manager,
            occasion: in_full(self.day),
        }
        if self.type == MOVER:
            return particulars | {
                "New job title": self.title,
                "New department": self.department,
                "New manager": self.manager,
            }
        if self.type == LEAVER:
            return particulars | {
                "Reason for leaving": "Resignation",
                "Sign-in blocked": "At 18:00 on that day",
                "Mailbox (for the service desk)": say("form.mailbox"),
                "Legal hold": "None",
            }
        return particulars
