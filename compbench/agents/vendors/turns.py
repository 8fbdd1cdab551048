"""A model's turn and what comes of it, in terms that no vendor owns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from compbench.agents.model import Model
from compbench.agents.response_bodies import Reply

Json = dict[str, Any]


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: Any
    toolset: str | None = None
    """None for a function that compbench declared."""


@dataclass(frozen=True)
class Result:
    text: str = ""
    failed: bool = False
    picture: str = ""
    """A PNG file in base64."""
    state: Json | None = None
    """What a vendor wants to be told of the browser, in its own form."""


@dataclass(frozen=True)
class Turn:
    reply: Reply
    thought: str = ""
    calls: Sequence[Call] = ()
    """Only the whole ones."""
    items: Sequence[Json] = ()
    """What goes back to the server, as it came. Nothing does if the reply was of no use."""
    warnings: Sequence[str] = ()
    """The server's, about the calls. They are stored with the step."""
    overflowed: bool = False
    """The reply filled the model's context. It is paid for, and fails the episode."""


@dataclass(frozen=True)
class Prompt:
    instructions: str
    functions: Sequence[Json]
    """Each has a name, a description and parameters."""
    toolset: Json | None
    history: Sequence[Json]


class Vendor(Protocol):
    """A module that speaks one API."""

    def ask(self, model: Model, prompt: Prompt, proven: bool) -> Turn: ...

    def following(self, turn: Turn | None, results: Sequence[Result], remark: str) -> list[Json]:
        """What the history gains after a turn: the turn, a result for each call, and the user's remark."""


class Toolset(Protocol):
    """A vendor's own tool, whose actions its models were trained on."""

    @property
    def declaration(self) -> Json: ...

    @property
    def advice(self) -> str:
        """What the instructions say of it."""

    def perform(self, call: Call) -> Result: ...

    def skip(self) -> Result:
        """The result of a call that is not made, as one before it failed."""
