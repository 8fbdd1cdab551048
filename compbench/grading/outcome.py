"""The state that an episode left, as data. With the expectation, it is all that the grader sees."""

from pydantic import BaseModel

from compbench.app.session import Search, Session
from compbench.grading.decisions import Decided
from compbench.grading.ending import Ending
from compbench.world.changes import Change, changes
from compbench.world.query import BadQuery, Query
from compbench.world.selection import count, select_ids
from compbench.world.world import World


class ListState(BaseModel, frozen=True):
    filter: str
    """In words, for people."""
    rows: tuple[int, ...] | None
    """The ids that the filter selects; None if the list is not filtered."""
    order: tuple[str, ...]
    """Field names, with a minus before those that descend."""
    total: int | None = None
    """How many rows the list has with no filter. Format version 1 did not store it."""

    @classmethod
    def of(cls, world: World, query: Query) -> "ListState":
        try:
            rows = tuple(select_ids(world, query)) if query.filtered else None
        except BadQuery:  # it names a record that has since been renamed or deleted
            rows = ()
        words, order = query.words(world.tables[query.table]), tuple(map(str, query.order))
        return cls(filter=words, rows=rows, order=order, total=count(world, Query(query.table)))


class Outcome(BaseModel, frozen=True):
    changes: tuple[Change, ...]
    page: str
    visited: tuple[str, ...]
    """The paths of all the pages that were shown, in the order of their first showing."""
    impersonated: str | None
    lists: dict[str, ListState]
    ending: Ending | None
    """None if the episode hit a limit first."""
    asked: bool = False
    """Whether the requester was got to tell a missing fact."""
    searches: tuple[Search, ...] = ()
    decisions: tuple[Decided, ...] = ()
    """The player's actions in a shift. `changes` then has only what the player changed by other means."""

    @classmethod
    def of(cls, session: Session, original: World, ending: Ending | None, asked: bool = False) -> "Outcome":
        with session.lock:
            world = session.world
            return cls(
                changes=tuple(changes(world, original, edits_only=bool(session.shift))),
                page=session.page,
                visited=tuple(session.visited),
                impersonated=world.directory("user").names[session.user] if session.impersonating else None,
                lists={table: ListState.of(world, query) for table, query in session.lists.items()},
                ending=ending,
                asked=asked,
                searches=tuple(session.searches),
            )
