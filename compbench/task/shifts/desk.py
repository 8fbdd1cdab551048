"""The verbs of a shift. A role's `decide` is written once, against these, and runs on every desk."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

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

    @abstractmethod
    def queue(self, query: Query) -> list[Record]:
        """The first cases that wait for the clerk, from the list of the home page that shows that query."""

    @abstractmethod
    def read(self, record: Record, *fields: str) -> Record: ...

    @abstractmethod
    def related(self, record: Record, table: str, *fields: str) -> list[Record]:
        """The records of a table that are listed under this one, oldest first, with some of their columns."""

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
