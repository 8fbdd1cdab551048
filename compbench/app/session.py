"""One person's stay in the application: their world, and the state that lives outside its tables."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol
from urllib.parse import parse_qsl, urlencode

from compbench.world.actions import Action
from compbench.world.do_action import do_action
from compbench.world.query import Query
from compbench.world.records import Record
from compbench.world.roles import VIEWER
from compbench.world.standard_fields import CLERK_ID
from compbench.world.world import World


@dataclass(frozen=True)
class Search:
    """Text that was looked up by the global search, or by a field's suggestions."""

    text: str
    table: str = ""
    """Empty if every table was searched."""


class Living(Protocol):
    """A company that goes on while the player works."""

    def act(self, world: World, action: Action, id: int, texts: Mapping[str, str]) -> Record:
        """Do an action, and let happen what follows. It may raise `TimedOut`, having done it."""

    def wait(self) -> bool:
        """Let the next thing happen, and say whether there was one. It is `Refused` while there is work."""


@dataclass
class Session:
    world: World
    shift: Living | None = None
    page: str = "/"
    """The path and query of the page last shown."""
    visited: list[str] = field(default_factory=list)
    searches: list[Search] = field(default_factory=list)
    user: int = CLERK_ID
    lists: dict[str, Query] = field(default_factory=dict)
    """Each table's list as it was last shown."""
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)
    kept: dict[str, Any] = field(default_factory=dict)
    """What a domain's own pages keep between requests."""
    notice: str = ""
    """A confirmation for the next page to show."""
    fault: Exception | None = None
    """What a page raised, if one did. The episode then has no verdict."""
    closed: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)
    """Held while a page is served, and while the session is graded."""

    def __post_init__(self) -> None:
        # The lists keep the order, but a long shift makes them too long to look through at each step.
        self._noted: set[str | Search] = {*self.visited, *self.searches}

    @classmethod
    def begin(cls, original: World) -> "Session":
        return cls(original.copy().for_player())

    def close(self) -> None:
        with self.lock:
            self.closed = True
            self.world.close()

    def act(self, action: Action, id: int, texts: Mapping[str, str]) -> Record:
        return (self.shift.act if self.shift else do_action)(self.world, action, id, texts)

    def wait(self) -> bool:
        return self.shift.wait() if self.shift else False

    def see(self, address: str) -> None:
        path, _, query = address.partition("?")
        # A search form sends its empty boxes too, which make it no other page.
        self.page = f"{path}?{urlencode(parse_qsl(query))}".removesuffix("?")
        if path not in self._noted:
            self._noted.add(path)
            self.visited.append(path)

    def note_search(self, search: Search) -> None:
        if search.text and search not in self._noted:
            self._noted.add(search)
            self.searches.append(search)

    @property
    def impersonating(self) -> bool:
        return self.user != CLERK_ID

    def impersonate(self, user: int) -> None:
        """See the application as someone else, which is read-only whoever they are."""
        self.user = user
        self.world = self.world.acting_as(VIEWER) if self.impersonating else self.world.for_player()
