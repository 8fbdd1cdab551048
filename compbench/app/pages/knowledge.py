"""Searching and reading the knowledge base."""

from starlette.responses import Response

from compbench.app import prose
from compbench.app.pages.lists import Paging
from compbench.app.visit import Visit
from compbench.world import article_search
from compbench.world.core_tables import TOPICS
from compbench.world.mail import has_mail
from compbench.world.paging import HITS
from compbench.world.query import Query, Sort, where
from compbench.world.selection import select
from compbench.world.values import clean


def search(visit: Visit) -> Response:
    world, text = visit.world, clean(visit.parameter("q"), article_search.MAX_SEARCH)
    category = world.parse(world.tables["article"]["category"], visit.parameter("category"))
    by_title = Query("article", order=(Sort("title"),))
    found = article_search.search(world, text) if text else select(world, by_title)
    articles = [article for article in found if category in (None, article["category"])]
    paging = Paging(visit, len(articles), HITS)
    shown = articles[paging.offset :][:HITS]
    asked = {"categories": TOPICS, "category": category or "", "text": text}
    return visit.show("knowledge.html", "Knowledge base", 200, articles=shown, paging=paging, **asked)


def article(visit: Visit, id: int) -> Response:
    row = visit.world.get("article", id)
    versions = select(visit.world, where("article", title=row["title"]))
    others = [version for version in versions if version["id"] != id]
    links = prose.linking(visit.world, visit.root, only="article")
    text = prose.marked_up(row["body"] or "", links) if has_mail(visit.world) else None
    return visit.show("article.html", row["title"], article=row, text=text, others=others)
