"""The forms that Human Resources sends for a joiner, a mover or a leaver."""

from dataclasses import dataclass, field
from datetime import date

from compbench.authoring import TODAY, Drafted, Pen, in_full
from compbench.domains.access.tables import MOVER

from .people import Person


@dataclass
class Form:
    type: str
    person: Person
    department: Drafted
    manager: Drafted
    partner: Drafted
    day: date = TODAY
    groups: list[Drafted] = field(default_factory=list)
    model: Drafted | None = None
    """The colleague whose access it asks to copy."""
    successor: Drafted | None = None
    is_rehire: bool = False

    def print(self, pen: Pen, signed: date) -> tuple[str, str]:
        """Its title, and its text."""
        say, dice = pen.voice.say, pen.dice
        title, particulars = say(f"form.{self.type}"), self._particulars(say(f"form.date.{self.type}"))
        parts = [
            f"# {title}",
            f"{pen.scribe.world.company.name} · Human Resources · Ref. {dice.code('HR-#####')}",
            "## Particulars",
            *(f"**{label}:** {value}" for label, value in particulars.items() if value),
        ]
        if self.groups:
            listed = dice.sample(self.groups, len(self.groups))
            rows = (f"| {it} | {it['application']} | {say('form.why')} |" for it in listed)
            parts += [
                f"## {say('form.groups')}",
                "\n".join(["| Group | Application | Reason |", "|---|---|---|", *rows]),
            ]
        remarks = [say("form.rehire" if self.is_rehire else "form.remark")]
        remarks += [say("form.model", colleague=self.model)] if self.model else []
        remarks += [say("form.successor", successor=self.successor)] if self.successor else []
        parts += ["## Remarks", *dice.sample(remarks, len(remarks))]
        parts += [
            f"Signed by {self.manager} and {self.partner} on {in_full(signed)}.",
            f"*{say('form.small_print')}*",
        ]
        return title, "\n\n".join(parts)

    def _particulars(self, occasion: str) -> dict[str, object]:
        user = self.person.user
        moving = (
            {"New department": self.department, "New manager": self.manager} if self.type == MOVER else {}
        )
        return {
            "Name": user,
            "User ID": user["user_id"],
            "Job title": user["title"],
            "Employment": user["employment_type"],
            "Contract ends": user["contract_end"] and in_full(user["contract_end"]),
            "Location": self.person.site,
            "Department": self.person.department,
            "Line manager": self.person.manager,
            **moving,
            occasion: in_full(self.day),
        }
