"""The tools of the keyboard and the mouse, which need no snapshot."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from compbench.env.tools.tool import Text
from compbench.serve.toolbox.browser_tool import BrowserTool, Button, Player, button_option

X = Annotated[float, Field(description="Pixels from the screenshot's left edge.")]
Y = Annotated[float, Field(description="Pixels from the screenshot's top edge.")]


class TypeAtFocus(BrowserTool, frozen=True):
    """Type a text where the cursor is. Click a field first."""

    text: Text = Field(description="The text.")
    submit: bool = Field(False, description="Whether to press Enter afterwards, which is one more step.")
    slowly: bool = Field(False, description="Whether the page should hear keys being pressed.")

    def run(self, player: Player) -> None:
        player.do("keyboard_type" if self.slowly else "keyboard_insert_text", self.text)
        if self.submit:
            player.do("keyboard_press", "Enter")


class PressKey(BrowserTool, frozen=True):
    """Press a key, or several together."""

    key: Text = Field(description="Such as Enter, ArrowDown, a or Control+a.")

    def run(self, player: Player) -> None:
        player.do("keyboard_press", self.key)


class _AtPoint(BrowserTool, frozen=True):
    x: X
    y: Y


class MouseClick(_AtPoint, frozen=True):
    """Click at a point of the screenshot."""

    button: Button = "left"
    clickCount: int = Field(1, ge=1, le=2, description="2 for a double click.")
    delay: float = Field(0, description="It has no effect.")

    def run(self, player: Player) -> None:
        action = "mouse_dblclick" if self.clickCount == 2 else "mouse_click"
        player.do(action, self.x, self.y, **button_option(self.button))


class MouseMove(_AtPoint, frozen=True):
    """Move the pointer to a point of the screenshot."""

    effect = "adds"

    def run(self, player: Player) -> None:
        player.do("mouse_move", self.x, self.y)


class MouseDown(_AtPoint, frozen=True):
    """Press a mouse button at a point, and hold it."""

    button: Button = "left"

    def run(self, player: Player) -> None:
        player.do("mouse_down", self.x, self.y, **button_option(self.button))


class MouseUp(_AtPoint, frozen=True):
    """Let go of a mouse button at a point."""

    button: Button = "left"

    def run(self, player: Player) -> None:
        player.do("mouse_up", self.x, self.y, **button_option(self.button))


class MouseDrag(BrowserTool, frozen=True):
    """Drag from one point of the screenshot to another."""

    startX: X
    startY: Y
    endX: X
    endY: Y

    def run(self, player: Player) -> None:
        player.do("mouse_drag_and_drop", self.startX, self.startY, self.endX, self.endY)


class MouseWheel(BrowserTool, frozen=True):
    """Scroll what is under the pointer, or what is at the point x, y if you give one."""

    effect = "adds"
    deltaX: float = Field(0, description="Pixels to the right, or to the left if negative.")
    deltaY: float = Field(0, description="Pixels down, or up if negative.")
    x: X = Field(default_factory=float)  # a factory's value is left out of the schema
    y: Y = Field(default_factory=float)

    @model_validator(mode="after")
    def _has_a_whole_point_or_none(self) -> Self:
        if len(self.model_fields_set & {"x", "y"}) == 1:
            raise ValueError("x and y go together")
        return self

    def run(self, player: Player) -> None:
        if "x" in self.model_fields_set:
            player.do("scroll_at", self.x, self.y, self.deltaX, self.deltaY)
        else:
            player.do("scroll", self.deltaX, self.deltaY)
