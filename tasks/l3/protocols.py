"""Where the built-in protocols are written."""

from importlib.resources import files

from compbench.world.articles import Article


def article(name: str) -> Article:
    return Article.read(files("compbench.knowledge_base") / "protocols" / f"{name}.md")
