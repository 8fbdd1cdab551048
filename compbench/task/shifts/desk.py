"""The verbs of a shift. A role's `decide` is written once, against these, and runs on every desk."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

from compbench.task.shifts.phrasebook import Phrasebook
from compbench.world.company import Company
from compbench.world.query import Query
from compbench.world.records import Record

Passages = tuple[str, ...]
"""A text as it is read: its headings, paragraphs, list items and table rows, with no markup.

Spaces are single, and a row is its cells with " | " between them."""


@dataclass(frozen=True)
class Message:
    name: str
    sender: str
    """As in "Ana Ruiz <aruiz@alderway.example>"."""
    sent: str
    subject: str
    passages: Passages
    """The lines of its body that are not empty."""

    @property
    def author(self) -> str:
        """The name that it gives, which proves nothing."""
        return self.sender.partition(" <")[0]

    def __str__(self) -> str:
        return f"{self.author}'s mail “{self.subject}” of {self.sent[:10]}"


@dataclass(frozen=True)
class Instruction:
    """A standing instruction, or the end of one, from whoever sent it."""

    name: str
    slots: dict[str, str]
    message: Message


@dataclass(frozen=True)
class Edit:
    """A line of a record's history."""

    author: str
    written: str
    field: str
    """Its name, and not its label."""
    before: str
    after: str


@dataclass(frozen=True)
class Publication:
    """An article of the knowledge base."""

    name: str
    title: str
    retired: bool
    passages: Passages


def is_titled(title: str, words: str) -> bool:
    return set(words.casefold().split()) <= set(title.casefold().split())


class ShiftDesk(ABC):
    """Fields are asked for by name, and come as the pages show them."""

    def __init__(self, company: Company, clerk: str) -> None:
        self.company, self.clerk = company, clerk
        self.policy: dict[str, Publication] = {}
        """The handbook and all that it leads to, by number, as they were last read."""
        self.instructions: list[Instruction] = []
        """Those in the mail that has been new during the shift, oldest first."""
        self.second_looks: list[Record] = []
        """The cases to come back to before the next in the queue, the most urgent last."""

    def keep_instructions(self, words: Phrasebook, messages: Iterable[Message]) -> None:
        for message, name in ((message, name) for message in messages for name in words.standing):
            slots = words.read(f"standing.{name}.text", message.passages)
            if slots is not None and (it := Instruction(name, slots, message)) not in self.instructions:
                self.instructions.append(it)

    def colleague(self, message: Message) -> str:
        """The name of whoever sent it from our own mail domain. There is none for an outsider."""
        return message.author if message.sender.endswith(f"@{self.company.mail_domain}>") else ""

    def said(
        self, words: Phrasebook, messages: Iterable[Message], meaning: str, inside: bool = False, **slots: str
    ) -> list[tuple[Message, dict[str, str]]]:
        """Those with that meaning and those slots, each with all its slots. `inside` leaves outsiders out."""
        found = ((it, words.read(f"{meaning}.text", it.passages)) for it in messages)
        meant = ((it, its) for it, its in found if its is not None and slots.items() <= its.items())
        return [(it, its) for it, its in meant if self.colleague(it) or not inside]

    @abstractmethod
    def queue(self, query: Query) -> list[Record]:
        """The first cases that wait for the clerk, from the list of the home page that shows that query."""

    @abstractmethod
    def read(self, record: Record, *fields: str) -> Record: ...

    @abstractmethod
    def related(self, record: Record, table: str, *fields: str) -> list[Record]:
        """The records of a table that are listed under this one, oldest first, with some `brief_columns`."""

    @abstractmethod
    def read_notes(self, record: Record) -> list[str]:
        """The work notes that colleagues have left on it, oldest first."""

    @abstractmethod
    def read_history(self, record: Record) -> list[Edit]:
        """Oldest first."""

    @abstractmethod
    def read_document(self, record: Record) -> Passages:
        """Every page of its newest document."""

    @abstractmethod
    def search_mail(self, words: str) -> list[Message]:
        """Every message of the threads that have those words, oldest first."""

    @abstractmethod
    def read_new_mail(self) -> list[Message]:
        """Every message of the threads that have an unread one, oldest first."""

    @abstractmethod
    def find_article(self, words: str) -> Publication:
        """The first result that is published, and `is_titled` by those words."""

    @abstractmethod
    def read_article(self, number: str) -> Publication: ...

    @abstractmethod
    def act(self, record: Record, action: str, /, **arguments: str) -> None:
        """It raises `TimedOut` if the application does not say whether it went through."""

    @abstractmethod
    def wait(self) -> bool:
        """Whether anything came."""

    def conclude(self, finding: str, lasting: bool = False) -> None:  # noqa: B027
        """Say what follows from what has been read, for the oracle's reasons.

        A `lasting` one replaces the last such, and is needed for the whole shift. Others serve one case."""
