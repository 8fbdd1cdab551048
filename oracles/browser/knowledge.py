"""Finding and reading an article."""

from compbench.oracles.browser.axtree import Node
from compbench.oracles.browser.driver import Driver
from compbench.oracles.browser.navigation import open_module, pages
from compbench.oracles.memory import Stuck
from compbench.world.article_search import keywords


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
