"""One call on the analyst's desk, with the rules that hold as it is read."""

import re
from collections.abc import Sequence
from functools import cached_property

from compbench.authoring import Decision, Message, Record, ShiftDesk, decision

from ..wording import WORDS
from .reading import Policy, standing_at

_FIELDS = "state assigned_to caller category created item device locker group problem rang description"


def unqualified(person: str) -> str:
    """Lists add the user ID to the name of someone who has a namesake, and mail does not."""
    return person.partition(" (")[0]


class Docket:
    def __init__(self, desk: ShiftDesk, policy: Policy, case: Record) -> None:
        self.desk, self.policy, self.standing = desk, policy, standing_at(desk, policy)
        self.call = desk.read(case, *_FIELDS.split())
        self._notes = desk.read_notes(case) if self.call["rang"] else []
        self.caller = Record("user", self.call["caller"])

    @cached_property
    def mail(self) -> list[Message]:
        """What the caller has sent, and what others say of them."""
        return self.desk.search_mail(self.caller.name)

    def told(self, *meanings: str, **slots: str) -> list[tuple[str, dict[str, str]]]:
        """What the caller has said with any of those meanings, oldest first. They rang after they wrote."""
        noted = [meaning for meaning in meanings if f"note.{meaning}" in WORDS.wordings]
        rang = ((meaning, WORDS.read(f"note.{meaning}", [note])) for note in self._notes for meaning in noted)
        written = self.among(self.mail_from(self.caller.name), *meanings, **slots)
        return [*written, *((meaning, its) for meaning, its in rang if its is not None)]

    def mail_from(self, colleague: str) -> list[Message]:
        return [it for it in self.mail if self.desk.colleague(it) == colleague]

    def among(
        self, mail: Sequence[Message], *meanings: str, **slots: str
    ) -> list[tuple[str, dict[str, str]]]:
        return [
            (meaning, its)
            for message in mail
            for meaning in meanings
            for _, its in self.desk.said(WORDS, [message], meaning, False, **slots)
        ]

    def asked(self, meaning: str) -> dict[str, str] | None:
        """The slots of the description, which may end with a pleasantry."""
        text = " ".join(self.call["description"].split())
        return WORDS.read(f"asked.{meaning}", (text[: it.end()] for it in re.finditer(r"[.?](?= |$)", text)))

    def conclude(self, why: str, action: str, **arguments: object) -> Decision:
        self.desk.conclude(why)
        return decision(action, **arguments)
