"""Anthropic's computer toolset, on the browser's screen."""

from anthropic.tools.computer import (
    BetaAbstractComputerToolset20260801,
    BetaComputerCursorPositionResult,
    BetaComputerMemberResult,
    BetaScreenshotResult,
    BetaToolsetCallContext,
)
from anthropic.types import beta

from compbench.agents.vendors.anthropic_toolsets import OFF, Members, held, refusals
from compbench.agents.vendors.screen import NO_ADDRESS_BAR, Screen


def toolset(screen: Screen) -> Members:
    not_executed = "Not executed: an earlier computer action in this turn failed."
    return Members(_Computer(screen), f"{screen.advice} {NO_ADDRESS_BAR}", not_executed)


class _Computer(BetaAbstractComputerToolset20260801):
    def __init__(self, screen: Screen) -> None:
        # There is no context menu, and no page tells a long press from a short one. Keys reach only the
        # episode's own application, so nobody need confirm them.
        super().__init__(configs={"right_click": OFF, "hold_key": OFF}, confirm=lambda _: True)
        self._screen = screen

    def execute(
        self,
        context: BetaToolsetCallContext,
        name: beta.BetaComputerMemberName,
        input: beta.BetaComputerMemberInput,
    ) -> BetaComputerMemberResult:
        with refusals():
            return _perform(self._screen, input)


def _perform(screen: Screen, it: beta.BetaComputerMemberInput) -> BetaComputerMemberResult:
    match it:
        case beta.BetaComputerScreenshotInput():
            return BetaScreenshotResult(data=screen.picture())
        case beta.BetaComputerZoomInput():
            return BetaScreenshotResult(data=screen.zoom(it.region))
        case beta.BetaComputerCursorPositionInput():
            return BetaComputerCursorPositionResult(x=screen.pointer[0], y=screen.pointer[1])
        case beta.BetaComputerLeftClickInput():
            screen.mouse("mouse_click", it.coordinate, keys=held(it.text))
        case beta.BetaComputerMiddleClickInput():
            screen.mouse("mouse_click", it.coordinate, "middle", keys=held(it.text))
        case beta.BetaComputerDoubleClickInput():
            screen.mouse("mouse_dblclick", it.coordinate, keys=held(it.text))
        case beta.BetaComputerTripleClickInput():
            screen.mouse("mouse_click", it.coordinate)
            return screen.select_all()
        case beta.BetaComputerMouseMoveInput():
            screen.mouse("mouse_move", it.coordinate)
        case beta.BetaComputerLeftMouseDownInput():
            screen.mouse("mouse_down", None)
        case beta.BetaComputerLeftMouseUpInput():
            screen.mouse("mouse_up", None)
        case beta.BetaComputerLeftClickDragInput():
            screen.drag(it.start_coordinate, it.coordinate, held(it.text))
        case beta.BetaComputerScrollInput():
            screen.turn_wheel(it.coordinate, it.scroll_direction, it.scroll_amount, held(it.text))
        case beta.BetaComputerTypeInput():
            screen.type(it.text)
        case beta.BetaComputerKeyInput():
            screen.press([it.text], it.repeat)
        case beta.BetaComputerWaitInput():
            screen.wait()
        case _:
            raise NotImplementedError(f"{type(it).__name__} should be switched off.")
    return None
