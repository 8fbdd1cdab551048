"""The articles that every company's knowledge base has. Each folder of articles/ is a category."""

from importlib.resources import files

from compbench.world.articles import Article
from compbench.world.core_tables import TOPICS

ARTICLES = tuple(
    Article.read(file, category=topic)
    for topic in TOPICS
    for file in sorted((files(__name__) / "articles" / topic.lower()).iterdir(), key=lambda file: file.name)
)
