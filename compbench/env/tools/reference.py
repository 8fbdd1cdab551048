"""The tools that read articles and reports."""

from compbench.env.episode import Episode
from compbench.env.tools.tool import Name, Page, Result, Tool, paged, shown
from compbench.world import article_search
from compbench.world.charts import chart
from compbench.world.values import clean

HITS = 10


class SearchArticles(Tool, frozen=True):
    """Search the knowledge base, which has the company's protocols. The best matches come first."""

    text: str
    page: Page = 1

    def run(self, episode: Episode) -> Result:
        world, table = episode.session.world, episode.session.world.tables["article"]
        found = article_search.search(world, clean(self.text, article_search.MAX_SEARCH))
        offset, place = paged(len(found), self.page, HITS)
        fields = [table[name] for name in ("title", "state", "version")]
        return {**place, "articles": [shown(world, table, row, fields) for row in found[offset:][:HITS]]}


class ReadArticle(Tool, frozen=True):
    """Read an article of the knowledge base."""

    number: str

    def run(self, episode: Episode) -> Result:
        world, table = episode.session.world, episode.session.world.tables["article"]
        row = world.named("article", self.number)
        episode.session.see(f"/article/{row['id']}")
        return shown(
            world, table, row, (table[name] for name in ("title", "state", "version", "region", "body"))
        )


class ReadReport(Tool, frozen=True):
    """Read the values of a report's chart. A dashboard's charts are reports too."""

    title: Name

    def run(self, episode: Episode) -> Result:
        world = episode.session.world
        row = world.named("report", self.title)
        episode.session.see(f"/report/{row['id']}")
        marks = [
            {"label": mark.label, "count": mark.count, "percentage": str(mark.percent)}
            | ({"series": mark.series} if mark.series else {})
            for mark in chart(world, row).marks
        ]
        return {"title": row["title"], "marks": marks}
