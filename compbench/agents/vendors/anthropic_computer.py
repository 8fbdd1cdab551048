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
from compbench.agents.vendors.desktop import NO_ADDRESS_BAR, Desktop


def toolset(desktop: Desktop) -> Members:
    not_executed = "Not executed: an earlier computer action in this turn failed."
    return Members(_Computer(desktop), f"{desktop.advice} {NO_ADDRESS_BAR}", not_executed)


class _Computer(BetaAbstractComputerToolset20260801):
    def __init__(self, desktop: Desktop) -> None:
        # There is no context menu, and no page tells a long press from a short one. Keys reach only the
        # episode's own application, so nobody need confirm them.
        super().__init__(configs={"right_click": OFF, "hold_key": OFF}, confirm=lambda _: True)
        self._desktop = desktop

    def execute(
        self,
        context: BetaToolsetCallContext,
        name: beta.BetaComputerMemberName,
        input: beta.BetaComputerMemberInput,
    ) -> BetaComputerMemberResult:
        with refusals():
            return _perform(self._desktop, input)


def _perform(desktop: Desktop, it: beta.BetaComputerMemberInput) -> BetaComputerMemberResult:
    match it:
        case beta.BetaComputerScreenshotInput():
            return BetaScreenshotResult(data=desktop.picture())
        case beta.BetaComputerZoomInput():
            return BetaScreenshotResult(data=desktop.zoom(it.region))
        case beta.BetaComputerCursorPositionInput():
            return BetaComputerCursorPositionResult(x=desktop.pointer[0], y=desktop.pointer[1])
        case beta.BetaComputerLeftClickInput():
            desktop.mouse("mouse_click", it.coordinate, keys=held(it.text))
        case beta.BetaComputerMiddleClickInput():
            desktop.mouse("mouse_click", it.coordinate, "middle", keys=held(it.text))
        case beta.BetaComputerDoubleClickInput():
            desktop.mouse("mouse_dblclick", it.coordinate, keys=held(it.text))
        case beta.BetaComputerTripleClickInput():
            desktop.mouse("mouse_click", it.coordinate)
            return desktop.select_all()
        case beta.BetaComputerMouseMoveInput():
            desktop.mouse("mouse_move", it.coordinate)
        case beta.BetaComputerLeftMouseDownInput():
            desktop.mouse("mouse_down", None)
        case beta.BetaComputerLeftMouseUpInput():
            desktop.mouse("mouse_up", None)
        case beta.BetaComputerLeftClickDragInput():
            desktop.drag(it.start_coordinate, it.coordinate, held(it.text))
        case beta.BetaComputerScrollInput():
            desktop.turn_wheel(it.coordinate, it.scroll_direction, it.scroll_amount, held(it.text))
        case beta.BetaComputerTypeInput():
            desktop.type(it.text)
        case beta.BetaComputerKeyInput():
            desktop.press([it.text], it.repeat)
        case beta.BetaComputerWaitInput():
            desktop.wait()
        case _:
            raise NotImplementedError(f"{type(it).__name__} should be switched off.")
    return None
