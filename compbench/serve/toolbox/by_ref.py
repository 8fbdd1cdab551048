"""The tools that act on an element of the snapshot."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from compbench.env.actions import ActionError
from compbench.env.tools.tool import Text
from compbench.serve.toolbox.browser_tool import (
    BrowserTool,
    Button,
    Player,
    button_option,
    page_of,
    ref_field,
)
from compbench.serve.toolbox.devices import TypeAtFocus
from compbench.serve.toolbox.snapshot import bid_of

_REF = "The element's ref in the latest snapshot, such as e42."
Words = Annotated[str, Field(description="The element in words. It has no effect.")]
Modifier = Literal["Alt", "Control", "ControlOrMeta", "Meta", "Shift"]


class _OnElement(BrowserTool, frozen=True):
    element: Words = ""
    target: str = ref_field("target", "ref", _REF)


class Click(_OnElement, frozen=True):
    """Click an element."""

    doubleClick: bool = Field(False, description="Whether to click twice.")
    button: Button = "left"
    modifiers: list[Modifier] = Field([], description="The keys to hold meanwhile.")

    def run(self, player: Player) -> None:
        held = {"modifiers": self.modifiers} if self.modifiers else {}
        action = "dblclick" if self.doubleClick else "click"
        player.do(action, bid_of(self.target), **button_option(self.button), **held)


class Hover(_OnElement, frozen=True):
    """Move the pointer over an element."""

    effect = "adds"

    def run(self, player: Player) -> None:
        player.do("hover", bid_of(self.target))


class SelectOption(_OnElement, frozen=True):
    """Choose from a drop-down, without opening it."""

    values: list[Text] = Field(description="The text of each option to choose.")

    def run(self, player: Player) -> None:
        options = self.values[0] if len(self.values) == 1 else self.values
        player.do("select_option", bid_of(self.target), options)


class Drag(BrowserTool, frozen=True):
    """Drag one element onto another."""

    startElement: Words = ""
    startTarget: str = ref_field("startTarget", "startRef", "The ref of what is dragged.")
    endElement: Words = ""
    endTarget: str = ref_field("endTarget", "endRef", "The ref of where it is dropped.")

    def run(self, player: Player) -> None:
        player.do("drag_and_drop", bid_of(self.startTarget), bid_of(self.endTarget))


_TICKED, _CLEARED = ("true", "yes"), ("false", "no")


class FormField(BaseModel, frozen=True, extra="forbid"):
    element: Words = ""
    target: str = ref_field("target", "ref", _REF)
    name: str = Field("", description="The field's label. It has no effect.")
    type: Literal["textbox", "checkbox", "radio", "combobox", "slider"] = Field(description="Its role.")
    value: Text = Field(description='A text, an option, or "true" or "false" for a checkbox or a radio.')

    @property
    def ticks(self) -> bool:
        return self.value.lower() in _TICKED

    @model_validator(mode="after")
    def _has_a_value_of_its_type(self) -> Self:
        if self.type == "radio" and not self.ticks:
            raise ValueError('a radio button takes only "true", and is cleared by choosing another')
        if self.type == "checkbox" and self.value.lower() not in _TICKED + _CLEARED:
            raise ValueError('a checkbox takes "true" or "false"')
        return self


class FillForm(BrowserTool, frozen=True):
    """Fill in fields in order, up to the first that fails. Each is a step, but for a checkbox or a radio
    button that is already as asked."""

    fields: list[FormField] = Field(min_length=1, description="The fields and their values.")

    def run(self, player: Player) -> None:
        for number, field in enumerate(self.fields, 1):
            try:
                self._fill(field, player)
            except ActionError as error:
                raise ActionError(f"It stopped at field {number} of {len(self.fields)}. {error}") from None

    def _fill(self, field: FormField, player: Player) -> None:
        bid, element = bid_of(field.target), page_of(player).find(field.target)
        if field.type not in ("checkbox", "radio"):
            player.do("select_option" if element and element.is_drop_down else "fill", bid, field.value)
        elif not element or element.checked != field.ticks:
            player.do("click", bid)


class Type(TypeAtFocus, frozen=True):
    """Replace the text of a field. With no target, type where the cursor is."""

    element: Words = ""
    target: str = ref_field("target", "ref", _REF, "")

    def run(self, player: Player) -> None:
        if not self.target:
            super().run(player)
            return
        player.do("fill", bid_of(self.target), self.text, *[True] * self.slowly)
        if self.submit:
            player.do("press", bid_of(self.target), "Enter")
