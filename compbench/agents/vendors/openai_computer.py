"""OpenAI's computer tool, on the browser's screen. A call is a batch of actions, and its result a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, get_args

from openai.types.responses import computer_action as actions
from pydantic import Field, TypeAdapter, ValidationError

from compbench.agents.vendors.desktop import NO_ADDRESS_BAR, Desktop
from compbench.agents.vendors.turns import Call, Json, Result
from compbench.env.actions import ActionError
from compbench.errors import fault_in

_ANY_ACTION = get_args(actions.ComputerAction)[0]
_BATCH = TypeAdapter[list[actions.ComputerAction]](list[Annotated[_ANY_ACTION, Field(discriminator="type")]])  # type: ignore[valid-type]


@dataclass(frozen=True)
class _Computer:
    desktop: Desktop

    @property
    def declaration(self) -> Json:
        return {"type": "computer"}

    @property
    def advice(self) -> str:
        return f"{self.desktop.advice} {NO_ADDRESS_BAR}"

    def perform(self, call: Call) -> Result:
        try:
            batch = _BATCH.validate_python(call.arguments)
        except ValidationError as error:
            return self._failed(f"No action of the batch was taken: {fault_in(error)}")
        for number, action in enumerate(batch, 1):
            before = self.desktop.seat.steps
            try:
                _perform(self.desktop, action)
            except ActionError as error:
                if self.desktop.seat.steps == before:  # it costs one, however many the batch has taken
                    self.desktop.seat.waste(f"{action.type}: {error}")
                rest = " Those after it were not taken." * (number < len(batch))
                return self._failed(f"Action {number} ({action.type}) failed. {error}{rest}")
        return Result(picture=self.desktop.picture())

    def skip(self) -> Result:
        return self._failed("A later batch was not taken.")

    def _failed(self, error: str) -> Result:
        return Result(error, failed=True, picture=self.desktop.picture())


def toolset(desktop: Desktop) -> _Computer:
    return _Computer(desktop)


def _perform(desktop: Desktop, it: actions.ComputerAction) -> None:
    match it:
        case actions.Click(button="back" | "forward"):
            desktop.act(f"go_{it.button}")
        case actions.Click():
            button = {"left": [], "wheel": ["middle"]}.get(it.button, [it.button])
            desktop.mouse("mouse_click", (it.x, it.y), *button, keys=_keys(it.keys))
        case actions.DoubleClick():
            desktop.mouse("mouse_dblclick", (it.x, it.y), keys=_keys(it.keys))
        case actions.Move():
            desktop.mouse("mouse_move", (it.x, it.y), keys=_keys(it.keys))
        case actions.Drag(path=[start, *_, end]):
            desktop.drag((start.x, start.y), (end.x, end.y), _keys(it.keys))
        case actions.Drag():
            raise ActionError("A path has at least two points.")
        case actions.Scroll():
            desktop.mouse("scroll_at", (it.x, it.y), it.scroll_x, it.scroll_y, keys=_keys(it.keys))
        case actions.Keypress():
            desktop.press(["+".join(_keys(it.keys))])
        case actions.Type():
            desktop.type(it.text)
        case actions.Wait():
            desktop.wait()


def _keys(names: Sequence[str] | None) -> list[str]:
    """Every key is named in capitals, so A is the key that types a."""
    return [name.lower() if len(name) == 1 else name for name in names or ()]
