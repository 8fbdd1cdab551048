"""What Anthropic's two toolsets share. Their classes in the SDK check a call's input and word its result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, cast

from anthropic.tools import ToolError, ToolsetUsageError
from anthropic.tools.browser import BetaAbstractBrowserToolset20260801
from anthropic.tools.computer import BetaAbstractComputerToolset20260801
from anthropic.types.beta import BetaToolUseBlock

from compbench.agents.vendors.turns import Call, Json, Result
from compbench.env.actions import ActionError

OFF: Any = {"enabled": False}


@dataclass(frozen=True)
class Members:
    driver: BetaAbstractBrowserToolset20260801 | BetaAbstractComputerToolset20260801
    advice: str
    not_executed: str
    """The words that models were trained on."""

    @property
    def declaration(self) -> Json:
        return dict(self.driver.to_dict())

    def perform(self, call: Call) -> Result:
        if call.toolset != self.driver.toolset_name or not isinstance(call.arguments, dict):
            raise ActionError(f"This is no call of the {self.driver.toolset_name} toolset.")
        use = BetaToolUseBlock(
            type="tool_use", id=call.id, name=call.name, input=call.arguments, toolset_name=call.toolset
        )
        answer = cast(Json, self.driver.tool_result(use))
        content = answer["content"]
        blocks: list[Json] = [{"type": "text", "text": content}] if isinstance(content, str) else content
        return Result(
            " ".join(block["text"] for block in blocks if block["type"] == "text"),
            answer.get("is_error", False),
            next((block["source"]["data"] for block in blocks if block["type"] == "image"), ""),
            next((block for block in blocks if block["type"] == "browser_state"), None),
        )

    def skip(self) -> Result:
        return Result(self.not_executed, failed=True)


@contextmanager
def refusals(reworded: Callable[[str], str] = str) -> Iterator[None]:
    """The SDK would tell the model of any exception, and so charge it a step for a fault of ours."""
    try:
        yield
    except ActionError as error:
        raise ToolError(reworded(str(error))) from None
    except Exception as fault:
        raise ToolsetUsageError(str(fault)) from fault


def held(chord: str | None) -> list[str]:
    return [key.strip() for key in (chord or "").split("+") if key.strip()]
