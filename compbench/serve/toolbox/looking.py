"""The tools that show the page, at no cost."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from compbench.env.actions import ActionError
from compbench.env.tools.tool import Text
from compbench.serve.toolbox.browser_tool import BrowserTool, Player, page_of, ref_field
from compbench.serve.toolbox.snapshot import as_yaml


class Snapshot(BrowserTool, frozen=True):
    """Read the page as an accessibility tree, with the refs that other tools take. It costs no step."""

    effect, free = "reads", True
    target: str = ref_field("target", "ref", "The ref of the only part to read.", "")
    depth: int = Field(0, ge=0, description="How many levels to read. By default all.")

    def run(self, player: Player) -> str | None:
        if not (self.target or self.depth):
            return None
        if not (part := page_of(player).find(self.target) if self.target else page_of(player)):
            raise ActionError(f"The page has no element with the ref {self.target!r}.")
        return as_yaml([part], self.depth or None)


class Find(BrowserTool, frozen=True):
    """List the page's elements whose name or value has a text, with their refs. It costs no step."""

    effect, free = "reads", True
    text: Text = Field(min_length=1, description="The text, in any letter case.")
    maxResults: int = Field(0, ge=0, description="The most elements to list. By default all.")

    def run(self, player: Player) -> str:
        found = []
        for each in page_of(player).walk():
            # Bare text has no ref, so it comes with what holds it.
            texts = [it for it in each.children if it.role == "StaticText" and it.shows(self.text)]
            if texts or (each.role != "StaticText" and each.shows(self.text)):
                found.append(replace(each, children=texts))
        listed = f"\n{as_yaml(found[: self.maxResults or None])}" if found else ""
        return f"Elements with that text: {len(found)}.{listed}"


class TakeScreenshot(BrowserTool, frozen=True):
    """See the visible part of the page, which is 1280 pixels wide and 720 high. It costs no step."""

    effect, free = "reads", True
    type: Literal["png"] = Field("png", description="The picture's format.")
    scale: Literal["css", "device"] = Field("css", description="Both give the same picture.")

    def run(self, player: Player) -> str:
        return "The screenshot follows."
