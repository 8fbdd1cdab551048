"""What the factory knows of an office: the intents, and the facts that any of them may draw on."""

from collections.abc import Mapping
from functools import cache
from typing import Literal

from pydantic import BaseModel, Field

from compbench.task.packs.domain import read_toml
from compbench.task.packs.format import Report, Text
from compbench.task.packs.nodes import Line
from compbench.world.core_tables import TOPICS


class Wording(BaseModel, frozen=True, extra="forbid"):
    category: Literal[TOPICS]  # type: ignore[valid-type]
    title: Line = Field(description='What follows "Protocol:", such as "extending equipment leases"')
    purpose: Text = Field(description="The protocol's first sentence")
    subjects: tuple[Line, ...] = Field(min_length=1, description="For the ticket, with words of the title")
    requests: tuple[Text, ...] = Field(min_length=1, description="How one asks, with no facts or rules")
    earlier: Line = Field(description="The subject of an earlier ticket, which may have notes")
    policy: Line = Field(description="The title of an article that the protocol may cite")


class Selection(BaseModel, frozen=True, extra="forbid"):
    table: str
    term: str
    only: tuple[str, str]
    scopes: tuple[str, ...]
    bounds: tuple[str, ...]
    choices: tuple[str, ...]
    rank: str = ""
    """If one record is picked, the field that picks it."""


class Work(BaseModel, frozen=True, extra="forbid"):
    op: Literal["update", "inherit", "order", "answer"]
    field: str = ""
    term: str = ""
    via: str = ""
    source: str = ""
    categories: tuple[str, ...] = ()
    out_of: str = ""


class Intent(Wording, frozen=True):
    list: Selection
    work: Work
    stamp: str = ""
    """The field that takes the protocol's code, which otherwise goes into a work note."""
    code: str = "tracking code"


class SideList(BaseModel, frozen=True, extra="forbid"):
    table: str
    scope: str
    only: tuple[str, str]
    field: str
    count: str
    total: str = ""


class Knowledge(BaseModel, frozen=True, extra="forbid"):
    links: tuple[str, ...]
    exemptions: tuple[tuple[str, str, str], ...]
    reports: tuple[Report, ...]
    lists: tuple[SideList, ...]
    codes: dict[str, str]
    terms: dict[str, tuple[str, ...]]
    filler: dict[str, tuple[str, ...]]


@cache
def intents() -> Mapping[str, Intent]:
    return {name: Intent(**intent) for name, intent in read_toml("intents.toml").items()}


@cache
def knowledge() -> Knowledge:
    return Knowledge(**read_toml("knowledge.toml"))
