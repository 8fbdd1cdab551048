"""One person's stay in the application: their world, and the state that lives outside its tables."""

import threading
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from compbench.world.orders import Line
from compbench.world.query import Query
from compbench.world.records import World
from compbench.world.roles import CLERK, VIEWER
from compbench.world.tables.standard import CLERK_ID


@dataclass
class Session:
    world: World
    page: str = "/"
    """The path and query of the page last shown."""
    visited: list[str] = field(default_factory=list)
    user: int = CLERK_ID
    lists: dict[str, Query] = field(default_factory=dict)
    """Each table's list as it was last shown."""
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)
    cart: list[Line] = field(default_factory=list)
    notice: str = ""
    """A confirmation for the next page to show."""
    closed: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)
    """Held while a page is served, and while the session is graded."""

    @classmethod
    def begin(cls, original: World) -> "Session":
        return cls(original.copy().acting_as(CLERK))

    def close(self) -> None:
        with self.lock:
            self.closed = True
            self.world.close()

    def see(self, address: str) -> None:
        path, _, query = address.partition("?")
        # A search form sends its empty boxes too, which make it no other page.
        self.page = f"{path}?{urlencode(parse_qsl(query))}".removesuffix("?")
        if path not in self.visited:
            self.visited.append(path)

    @property
    def impersonating(self) -> bool:
        return self.user != CLERK_ID

    def impersonate(self, user: int) -> None:
        """See the application as someone else, which is read-only whoever they are."""
        self.user = user
        self.world = self.world.acting_as(VIEWER if self.impersonating else CLERK)
