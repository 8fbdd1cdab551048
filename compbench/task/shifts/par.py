"""Par: the steps that the oracles take for a shift, counted with no browser and no tools."""

from compbench.app.session import Session
from compbench.task.shifts.desk import Edit, Message, Passages, Publication
from compbench.task.shifts.direct_desk import DirectShiftDesk
from compbench.task.shifts.route import ELSEWHERE, HOME, MAILBOX, Route, Way, articles_in, numbers_in
from compbench.task.task import Mode
from compbench.world import article_search, mail
from compbench.world.core_tables import ARTICLE, ATTACHMENT, DOCUMENT, NOTE, PAGE_BREAK
from compbench.world.paging import ENTRIES, HITS, RELATED_ROWS, ROWS, pages
from compbench.world.query import Query
from compbench.world.records import Record

_SEARCHING = 2
"""Filling a box, and pressing its button."""


class CountingDesk(DirectShiftDesk):
    """The browser's steps are those by bids, from the home page and with no slips."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.steps: dict[Mode, int] = {"browser": 1, "tools": 1}
        """Handing in is counted from the start."""
        self._route = Route(HOME)
        self._tab: str | None = None
        self._described = set[str]()
        self._got: dict[Record, int] = {}
        """How many pages of each record the tool oracle has had since it last acted."""

    def queue(self, query: Query) -> list[Record]:
        cases = super().queue(query)
        self._go_home()
        self._route.links.update(case.name for case in cases)
        self._describe(query.table)
        self._count(tools=1)
        return cases

    def read(self, record: Record, *fields: str) -> Record:
        self._visit(record)
        self._get(record)
        table = self.company.tables[record.table]
        for tab in map(table.tab_of, fields) if table.tabs else ():
            if tab not in (None, self._tab):
                self._tab = tab
                self._count(browser=1)
        return super().read(record, *fields)

    def related(self, record: Record, table: str, *fields: str) -> list[Record]:
        found = super().related(record, table, *fields)
        self._visit(record)
        self._get(record)
        if found:
            self._describe(table)
            self._count(tools=pages(len(found), ROWS))
        if len(found) > RELATED_ROWS:
            self._count(browser=pages(len(found), ROWS))
            self._route.arrive(ELSEWHERE)
        else:
            self._route.links.update(each.name for each in found)
        return found

    def read_notes(self, record: Record) -> list[str]:
        self._visit(record)
        most = max(len(self._attached(kind.name, record)) for kind in (NOTE, ATTACHMENT))
        self._get(record, pages(most, ENTRIES))
        return super().read_notes(record)

    def read_history(self, record: Record) -> list[Edit]:
        self._visit(record)
        self._get(record)
        return super().read_history(record)

    def read_document(self, record: Record) -> Passages:
        text = super().read_document(record)
        self._visit(record)
        self._describe()
        breaks = self._attached(DOCUMENT.name, record)[-1]["content"].count(PAGE_BREAK)
        self._count(browser=1 + breaks, tools=1)
        self._route.arrive(ELSEWHERE, [record.name])
        return text

    def search_mail(self, words: str) -> list[Message]:
        threads = mail.search(self.world, words)
        self._count(browser=(self._route.place != MAILBOX) + _SEARCHING + pages(len(threads), ROWS) - 1)
        return self._read(threads)

    def read_new_mail(self) -> list[Message]:
        if threads := mail.unread_threads(self.world):
            self._count(browser=1)
            return self._read(threads)
        # Only a result tells the tool oracle that there is none.
        self._count(tools=self.steps["tools"] == 1)
        return []

    def find_article(self, words: str) -> Publication:
        article = super().find_article(words)
        numbers = [row["number"] for row in article_search.search(self.world, words)]
        page = pages(numbers.index(article.name) + 1, HITS)
        self._go_home()
        self._count(browser=len(self.company.trails["/knowledge"]) + _SEARCHING + page, tools=page + 1)
        self._route.arrive(Record(ARTICLE.name, article.name), articles_in(article.passages))
        return article

    def read_article(self, number: str) -> Publication:
        article, record = super().read_article(number), Record(ARTICLE.name, number)
        self._count(browser=self._route.way_to(record), tools=1)
        self._route.arrive(record, articles_in(article.passages))
        return article

    def act(self, record: Record, action: str, /, **arguments: str) -> None:
        self._visit(record)
        fields = self.company.declared.actions[action].fields(self.company)
        for field, text in ((fields[name], text) for name, text in arguments.items()):
            if text != self.world.show(field, field.default):
                self._count(browser=2 if text and field.target else 1)  # A suggestion is picked.
        self._count(browser=2, tools=1)
        self._got.clear()
        self._route.arrive(ELSEWHERE)  # It stays so if the action times out.
        if self._act(record, action, arguments) == record and record.name in self.world.directory(
            record.table
        ):
            self._arrive(record)

    def wait(self) -> bool:
        self._go_home()
        self._count(browser=1, tools=1)
        self._got.clear()
        self._route.arrive(HOME)
        return super().wait()

    def _count(self, browser: int = 0, tools: int = 0) -> None:
        self.steps["browser"] += browser
        self.steps["tools"] += tools

    def _read(self, threads: list[int]) -> list[Message]:
        self._count(browser=len(threads), tools=pages(len(threads), ROWS) + len(threads))
        last = mail.messages(self.world, *threads[-1:])
        self._route.arrive(MAILBOX, numbers_in(message["body"] for message in last))
        return self._open(threads)

    def _go_home(self) -> None:
        if self._route.place != HOME:
            self._count(browser=1)
            self._route.arrive(HOME)

    def _visit(self, record: Record) -> None:
        if (way := self._route.way_to(record)) is not Way.STAY:
            self._count(browser=way)
            self._arrive(record)

    def _arrive(self, record: Record) -> None:
        table, row = self.company.tables[record.table], self._row(record)
        linked = (field for field in table.main if field.target and row[field.name])
        self._route.arrive(record, (self.world.show(field, row[field.name]) for field in linked))
        self._tab = next(iter(table.tabs), None)

    def _describe(self, table: str = "") -> None:
        """The tool oracle asks once for the tables, and once for the fields of each that it queries."""
        new = {"", table} - self._described
        self._described |= new
        self._count(tools=len(new))

    def _get(self, record: Record, pages: int = 1) -> None:
        if (more := pages - self._got.get(record, 0)) > 0:
            self._describe()
            self._count(tools=more)
            self._got[record] = pages
