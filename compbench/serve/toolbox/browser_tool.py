"""What the browser's tools share. They have the names and parameters of Playwright MCP's."""

from abc import ABC, abstractmethod
from typing import Annotated, Any, ClassVar, Literal, Protocol

from pydantic import AliasChoices, BaseModel, Field

from compbench.env.tools.tool import Effect
from compbench.serve.schemas import View
from compbench.serve.toolbox.snapshot import Element, parse


class Player(Protocol):
    @property
    def view(self) -> View: ...

    def do(self, action: str, *arguments: object, **options: object) -> None:
        """One step. If it fails or ends the episode, the rest of the call is left undone."""


class BrowserTool(BaseModel, ABC, frozen=True, extra="forbid"):
    """A tool's fields are its arguments, and its docstring is what a model is told of it."""

    effect: ClassVar[Effect] = "destroys"
    free: ClassVar[bool] = False
    """It only looks, so not even a wrong call of it is a step."""

    @abstractmethod
    def run(self, player: Player) -> str | None:
        """What it has to say in place of showing the page."""


def ref_field(name: str, older: str, description: str, default: Any = ...) -> Any:
    """Models know Playwright's older name for the parameter too."""
    return Field(default, validation_alias=AliasChoices(name, older), description=description)


Button = Annotated[Literal["left", "middle", "right"], Field(description="The mouse button.")]


def page_of(player: Player) -> Element:
    return parse(player.view.tree or "")


def button_option(button: str) -> dict[str, str]:
    return {} if button == "left" else {"button": button}
