"""Finding and reading an article."""

from compbench.oracles.browser.axtree import Node
from compbench.oracles.browser.clerk import Clerk
from compbench.oracles.browser.navigation import open_module, pages
from compbench.oracles.memory import Stuck
from compbench.world.article_search import keywords


def open_article(clerk: Clerk, question: str, title: str) -> Node:
    open_module(clerk, "/knowledge")
    clerk.enter("Search articles", " ".join(keywords(question)))
    clerk.press("Search")
    for page in pages(clerk):
        for result in page.all("article"):
            if (link := result.maybe("link", title)) and result.maybe("StaticText", "Published"):
                clerk.click(link, f'"{title}" fits, and it is published.')
                return clerk.main.one("article", "Text")
    raise Stuck(f"A search for “{question}” does not find “{title}”.")
