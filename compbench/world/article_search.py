"""Ranked full-text search of the knowledge base."""

import re

import sqlalchemy as sa

from compbench.world.tables import Row
from compbench.world.text_index import TextIndex
from compbench.world.world import World

MAX_SEARCH = 500

_INDEX = TextIndex("article", ("number", "title", "body"), "porter")
_SEARCH = sa.text(
    "SELECT article.* FROM article_index JOIN article ON article.id = article_index.rowid "
    "WHERE article_index MATCH :words ORDER BY round(bm25(article_index, 5, 5, 1), 6), article.id"
)

_STOP_WORDS = re.compile(
    "a|an|and|any|are|as|at|be|by|can|could|do|does|for|from|has|have|how|i|if|in|is|it|its|many|may|me|much|"
    "must|my|of|on|or|our|please|s|should|that|the|their|they|this|to|us|we|what|when|where|which|who|will|"
    "with|would|you|your",
    re.IGNORECASE,
)


def keywords(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", text) if not _STOP_WORDS.fullmatch(word)]


def search(world: World, text: str) -> list[Row]:
    """Articles that have any of the words, best first. No character has a special meaning."""
    if not (words := keywords(text)):
        return []
    _INDEX.prepare(world.store)
    return world.store.select(_SEARCH, {"words": " OR ".join(f'"{word}"' for word in words)})
