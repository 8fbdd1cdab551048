"""Getting to a page, by the menu and the search box."""

from collections.abc import Iterator

from .clerk import Clerk
from .screen import Node, Stuck


def open_module(clerk: Clerk, path: str) -> None:
    *branches, module = clerk.company.trails[path]

    def below(depth: int) -> Node:
        node = clerk.screen.one("navigation", "Applications")
        for label in branches[:depth]:
            node = node.one("group", label)
        return node

    for depth, label in enumerate(branches):
        if not (opener := below(depth).one("button", label)).has("expanded"):
            clerk.click(opener)
    clerk.click(below(len(branches)).one("link", module))


def open_record(clerk: Clerk, table: str, name: str) -> None:
    """Follow the record's link if it is on the page, and otherwise search for it."""
    plural = clerk.company.tables[table].plural

    def link() -> Node | None:
        listing = clerk.main.maybe("table", plural)
        return listing.maybe("link", name) if listing else None

    if not link():
        header = clerk.screen.one("banner")
        clerk.act("fill", header.one("searchbox").bid, name)
        clerk.click(header.one("button", "Go"))
    if not (found := link()):
        raise Stuck(f"A search for {name} finds no such record.")
    clerk.click(found)


def pages(clerk: Clerk) -> Iterator[Node]:
    """Each page of the results on screen. The next is fetched only when it is asked for."""
    yield clerk.main
    while (more := clerk.main.maybe("button", "Next page")) and not more.has("disabled"):
        clerk.click(more)
        yield clerk.main
