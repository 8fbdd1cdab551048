"""Templates, and what they may call. Everything that they print is escaped."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from compbench.app.figures import draw
from compbench.world import values
from compbench.world.clock import TODAY

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


def _markdown(text: str) -> Markup:
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        # BrowserGym copies each item's `value` property to its attribute, which would number them all 0.
        if token.type == "list_item_open" and token.info:
            token.attrSet("value", token.info)
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals.update(draw=draw, today=TODAY)
TEMPLATES.filters.update(zip=zip, dollars=values.dollars, markdown=_markdown)


def templates_of(package: str) -> Environment:
    """Those in a package's folder templates/, which may extend the application's."""
    return TEMPLATES.overlay(loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]))
