"""The script that watches an agent's own browser, and what it tells."""

from importlib.resources import files
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from compbench.app.gateway import STATIC
from compbench.app.visit import MAX_QUERY

_REPORTER = (files(__package__) / "reporter.js").read_bytes()
SCRIPT = b"\n".join([STATIC["/static/app.js"].body, STATIC["/static/watcher.js"].body, _REPORTER])
"""It stands in for app.js, which is the first script of every page."""

Text = Annotated[str, Field(max_length=3 * MAX_QUERY)]


class Watched(BaseModel, frozen=True):
    """An interaction, as watcher.js describes it, or else a tab's word that it has loaded a page."""

    tab: str = Field(max_length=50)
    verb: Literal["load", "click", "fill", "select_option", "press"]
    name: Text = ""
    text: Text | None = None
    element: tuple[Text, ...] = Field((), max_length=2)
    page: Text = ""
    continues: bool = False
    opens: Text | bool = False
    aside: bool = False
    """The page opens in a new tab."""

    @property
    def action(self) -> str:
        """As compbench's own browser would be told it, but with the element's name in place of a bid."""
        given = [repr(each) for each in (self.name, self.text) if each is not None]
        given += ["modifiers=['ControlOrMeta']"] * self.aside
        return f"{self.verb}({', '.join(given)})"
