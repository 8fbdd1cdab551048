"""What staging and events write with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from compbench.task.shifts.findings import Clue, Finding
from compbench.task.shifts.phrasebook import Voice
from compbench.task.shifts.scribe import Drafted, Scribe
from compbench.world.clock import TODAY
from compbench.world.dice import Dice

if TYPE_CHECKING:
    from compbench.task.shifts.case_file import CaseFile

Sender = Drafted | str
"""A colleague, or an outsider as in "Ana Ruiz <ana@harbour.example>"."""
_FORMAL = ("out_of_office", "standing.", "office_news")
"""These always have a greeting and a farewell."""


@dataclass(frozen=True)
class Pen:
    scribe: Scribe
    voice: Voice
    dice: Dice
    mailbox: str
    """What people call the desk that they write to."""

    def mail(
        self,
        meaning: str,
        sender: Sender,
        sent: datetime,
        facts: Mapping[str, object],
        reply_to: Clue | None = None,
    ) -> Clue:
        """The clue is the paragraph that has the meaning. A message of today is unread."""
        side = "inside" if isinstance(sender, Drafted) else "outside"
        address = f"{sender} <{sender['email']}>" if isinstance(sender, Drafted) else sender
        name = address.partition(" <")[0]
        position = sender["title"] if isinstance(sender, Drafted) else ""
        facts = {
            "position": position,
            **facts,
            "name": name,
            "first": name.split()[0],
            "mailbox": self.mailbox,
        }
        point, thread = self.voice.template(f"{meaning}.text"), reply_to and reply_to.record
        greeting, farewell = (self._courtesy(side, part, meaning) for part in ("greeting", "farewell"))
        paragraphs = [*greeting, point, "\n".join([*farewell, self.voice.template(f"{side}.signature")])]
        subject = "" if thread else self.voice.template(f"{meaning}.subject")
        message = self.scribe.add(
            "mail",
            sender=address,
            recipient=f"{self.mailbox.replace(' ', '')}@{self.scribe.world.company.mail_domain}",
            subject=lambda: f"Re: {thread.shown('subject')}" if thread else subject.format_map(facts),
            sent=sent,
            unread=sent.date() == TODAY,
            thread=thread,
            body=lambda: "\n\n".join(paragraphs).format_map(facts),
        )
        return Clue(message, lambda: point.format_map(facts))

    def note(
        self, record: Drafted, meaning: str, author: Drafted, written: datetime, facts: Mapping[str, object]
    ) -> Clue:
        """A work note, in a wording of `note.<meaning>`."""
        template = self.voice.template(f"note.{meaning}")
        told = Clue(record, lambda: template.format_map(facts))
        self.scribe.attach("note", record, author=author, written=written, text=told.text)
        return told

    def _courtesy(self, side: str, part: str, meaning: str) -> list[str]:
        """A colleague who is in a hurry leaves it out."""
        is_hurried = not meaning.startswith(_FORMAL) and self.dice.chance(0.3)
        return [] if is_hurried and side == "inside" else [self.voice.template(f"{side}.{part}")]


@dataclass(frozen=True)
class Happening(Pen):
    """What an event works with."""

    general: Sequence[Finding]
    """The findings of earlier events that bear on every case, or that reach many."""

    def news(self, file: "CaseFile", meaning: str, sender: Sender, **facts: object) -> Clue:
        """A message that comes now."""
        return self.mail(meaning, sender, self.scribe.world.store.now, file.facts() | facts)
