"""Getting to a page, by the menu and the search box."""

from collections.abc import Iterator

from compbench.oracles.browser.axtree import Node
from compbench.oracles.browser.clerk import Clerk
from compbench.oracles.memory import Stuck


def open_module(clerk: Clerk, path: str, careful: bool = False) -> None:
    *branches, module = clerk.company.trails[path]

    def below(depth: int) -> Node:
        node = clerk.screen.one("navigation", "Applications")
        for label in branches[:depth]:
            node = node.one("group", label)
        return node

    for depth, label in enumerate(branches):
        if not (opener := below(depth).one("button", label)).has("expanded"):
            clerk.click(opener, f'Open "{label}" in the menu.')
    branch, why = below(len(branches)), f'Follow the link "{module}".'
    if not careful and clerk.stray([link for link in branch.all("link") if link.name != module], why):
        open_module(clerk, path, careful=True)
    else:
        clerk.click(branch.one("link", module), why)


def open_record(clerk: Clerk, table: str, name: str) -> None:
    """Follow the record's link if it is on the page, and otherwise search for it."""
    plural = clerk.company.tables[table].plural

    def links() -> dict[str, Node]:
        listing = clerk.main.maybe("table", plural)
        return {link.name: link for link in listing.all("link")} if listing else {}

    if name not in links():
        header = clerk.screen.one("banner")
        clerk.write(header.one("searchbox"), name, f'Search for "{name}".')
        clerk.click(header.one("button", "Go"), 'Press "Go".')
    if name not in links():
        raise Stuck(f"A search for {name} finds no such record.")
    clerk.click(links()[name], f'Open "{name}".')


def pages(clerk: Clerk) -> Iterator[Node]:
    """Each page of the results on screen. The next is fetched only when it is asked for."""
    yield clerk.main
    while (more := clerk.main.maybe("button", "Next page")) and not more.has("disabled"):
        clerk.click(more, "There are more on the next page.")
        yield clerk.main
