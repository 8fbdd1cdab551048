"""The interfaces by the names that `--api` gives them. An SDK is imported only when a run needs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from compbench.agents.model import Api, ModelRefusal
from compbench.agents.vendors.functions import GOTO, REPORT_INFEASIBLE, SEND_MESSAGE, Function
from compbench.env.browser import Observe
from compbench.errors import UsageError, missing_extra
from compbench.task.task import Mode

PROMPT_TOKENS, REPLY_TOKENS, REPLY_SECONDS = 100_000, 16_000, 600
"""The defaults. These models have long contexts, and think at length."""


@dataclass(frozen=True)
class Service:
    module: str
    """It is a `Vendor`."""
    base_url: str
    route: str
    """What the SDK adds to an address, part by part. A user may have given it too."""
    no_sdk: str

    def address(self, url: str) -> str:
        address, mark, query = url.partition("?")
        for part in reversed(self.route.split("/")):
            address = address.removesuffix(f"/{part}")
        return address + mark + query


@dataclass(frozen=True)
class Interface:
    service: Service
    mode: Mode
    observe: Observe
    module: str | None = None
    """Its `toolset` makes a `Toolset` for a `Desktop`."""
    functions: Sequence[Function] = ()


_ANTHROPIC = Service(
    "anthropic_messages",
    "https://api.anthropic.com",
    "v1/messages",
    str(missing_extra("anthropic", "This --api")),
)
_OPENAI = Service(
    "openai_responses",
    "https://api.openai.com/v1",
    "responses",
    "This --api needs a newer SDK. Run `pip install --upgrade openai`.",
)
_TALK = (SEND_MESSAGE, REPORT_INFEASIBLE)
INTERFACES: dict[Api, Interface] = {
    "anthropic": Interface(_ANTHROPIC, "tools", "text"),
    "anthropic-browser": Interface(_ANTHROPIC, "browser", "full", "anthropic_browser", _TALK),
    "anthropic-computer": Interface(
        _ANTHROPIC, "browser", "screenshot", "anthropic_computer", (GOTO, *_TALK)
    ),
    "openai-computer": Interface(_OPENAI, "browser", "screenshot", "openai_computer", (GOTO, *_TALK)),
}


def require_playable(api: Api, mode: Mode, observe: Observe) -> None:
    interface = INTERFACES[api]
    if mode != interface.mode:
        fitting = ", ".join(name for name, other in INTERFACES.items() if other.mode == mode)
        raise UsageError(f"--api {api} needs --mode {interface.mode}. For --mode {mode}, there is {fitting}.")
    if observe != interface.observe:
        raise UsageError(f"--api {api} needs --observe {interface.observe}, which is its default.")
    modules_of(interface)


def modules_of(interface: Interface) -> list[Any]:
    """A node of a cluster may lack the SDK too, which must stop the run and not fail its episodes."""
    try:
        return [
            it and import_module(f"{__package__}.{it}") for it in (interface.service.module, interface.module)
        ]
    except ImportError as error:
        raise ModelRefusal(interface.service.no_sdk) from error
