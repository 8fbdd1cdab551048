"""Getting to a page, by the menu and by searching."""

from collections.abc import Iterator

from compbench.oracles.browser.axtree import Node
from compbench.oracles.browser.driver import Driver
from compbench.oracles.player import Stuck
from compbench.world.article_search import keywords


def open_module(driver: Driver, path: str, careful: bool = False) -> None:
    *branches, module = driver.company.trails[path]

    def below(depth: int) -> Node:
        node = driver.screen.one("navigation", "Applications")
        for label in branches[:depth]:
            node = node.one("group", label)
        return node

    for depth, label in enumerate(branches):
        if not (opener := below(depth).one("button", label)).has("expanded"):
            driver.click(opener, f'Open "{label}" in the menu.')
    branch, why = below(len(branches)), f'Follow the link "{module}".'
    if not careful and driver.misclick([link for link in branch.all("link") if link.name != module], why):
        open_module(driver, path, careful=True)
    else:
        driver.click(branch.one("link", module), why)


def open_record(driver: Driver, table: str, name: str) -> None:
    """Follow the record's link if it is on the page, and otherwise search for it."""
    plural = driver.company.tables[table].plural

    def links() -> dict[str, Node]:
        listing = driver.main.maybe("table", plural)
        return {link.name: link for link in listing.all("link")} if listing else {}

    if name not in links():
        search_for(driver, name)
    if name not in links():
        raise Stuck(f"A search for {name} finds no such record.")
    driver.click(links()[name], f'Open "{name}".')


def search_for(driver: Driver, name: str) -> None:
    header = driver.screen.one("banner")
    driver.write(header.one("searchbox"), name, f'Search for "{name}".')
    driver.click(header.one("button", "Go"), 'Press "Go".')


def open_article(driver: Driver, question: str, title: str) -> Node:
    open_module(driver, "/knowledge")
    driver.enter("Search articles", " ".join(keywords(question)))
    driver.press("Search")
    for page in pages(driver):
        for result in page.all("article"):
            if (link := result.maybe("link", title)) and result.maybe("StaticText", "Published"):
                driver.click(link, f'"{title}" fits, and it is published.')
                return driver.main.one("article", "Text")
    raise Stuck(f"A search for “{question}” does not find “{title}”.")


def pages(driver: Driver) -> Iterator[Node]:
    """Each page of the results on screen. The next is fetched only when it is asked for."""
    yield driver.main
    while (more := driver.main.maybe("button", "Next page")) and not more.has("disabled"):
        driver.click(more, "There are more on the next page.")
        yield driver.main
