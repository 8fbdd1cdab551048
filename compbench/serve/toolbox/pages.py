"""The tools that move between pages and tabs."""

from typing import Literal, Self

from pydantic import Field, model_validator

from compbench.env.actions import ActionError
from compbench.env.tools.tool import Text
from compbench.serve.toolbox.browser_tool import BrowserTool, Player, page_of
from compbench.serve.toolbox.results import listed_tabs


class Navigate(BrowserTool, frozen=True):
    """Open a page of the application. No other site can be reached."""

    effect = "adds"
    url: str = Field(description="Its address or its path.")

    def run(self, player: Player) -> None:
        player.do("goto", self.url)


class NavigateBack(BrowserTool, frozen=True):
    """Go back one page."""

    effect = "adds"

    def run(self, player: Player) -> None:
        player.do("go_back")


class Tabs(BrowserTool, frozen=True):
    """List, open, close or select tabs. Listing costs no step. Opening one at an address costs two, as does
    closing one that is not current."""

    action: Literal["list", "new", "close", "select"] = Field(description="What to do.")
    index: int = Field(
        default_factory=int, description="The tab to select or close, from 0. Without it, the current closes."
    )
    url: str = Field("", description="The page to open in the new tab.")

    @model_validator(mode="after")
    def _names_what_it_selects(self) -> Self:
        if self.action == "select" and "index" not in self.model_fields_set:
            raise ValueError("select needs an index")
        return self

    def run(self, player: Player) -> str | None:
        if self.action == "list":
            return listed_tabs(player.view)
        if self.action == "new":
            player.do("new_tab")
            if self.url:
                player.do("goto", self.url)
        elif self.action == "select":
            player.do("tab_focus", self.index)
        else:
            current = [tab.active for tab in player.view.tabs or ()].index(True)
            if "index" in self.model_fields_set and self.index != current:
                player.do("tab_focus", self.index)
            player.do("tab_close")
        return None


class Wait(BrowserTool, frozen=True):
    """Do nothing for a step. There is seldom need, as every tool returns only once the page has settled."""

    effect = "reads"
    time: float = Field(0, description="Seconds, of which at most 5 are waited.")

    def run(self, player: Player) -> None:
        player.do("noop", self.time * 1000)


class WaitForText(Wait, frozen=True):
    """Do nothing for a step, and then fail unless a text is there or gone. There is seldom need, as every
    tool returns only once the page has settled."""

    text: Text = Field("", description="A text that the page should have.")
    textGone: Text = Field("", description="A text that the page should not have.")

    def run(self, player: Player) -> None:
        super().run(player)
        for text, wanted in ((self.text, True), (self.textGone, False)):
            if text and any(each.shows(text) for each in page_of(player).walk()) != wanted:
                raise ActionError(f"The page has settled, and {'lacks' if wanted else 'still has'} {text!r}.")
