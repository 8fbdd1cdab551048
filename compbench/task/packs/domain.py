"""What a pack takes from the default domain, to which all its tasks belong."""

import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel

from compbench.world.actions import Action
from compbench.world.domains import DEFAULT_DOMAINS
from compbench.world.installed import part, schema_of
from compbench.world.tables import Kind, Table

_TYPES = {Kind.MONEY: "amount", Kind.DATE: "date", Kind.TEXT: "code"}
_TYPES |= {Kind.CHOICE: "choice", Kind.BOOLEAN: "choice"}


class Ordering(BaseModel, frozen=True, extra="forbid"):
    """How the node `order` uses the domain's action of that name. See order.toml."""

    recipient: str
    code: str
    category: str
    price: str
    phrase: str

    @property
    def action(self) -> Action:
        return schema_of(DEFAULT_DOMAINS).actions["order"]


@cache
def ordering() -> Ordering:
    return Ordering(**read_toml("order.toml"))


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((part("factory") / name).read_text("utf-8"))


def tables() -> Mapping[str, Table]:
    return schema_of(DEFAULT_DOMAINS).tables


def type_of_field(table: str, name: str, *among: str) -> str:
    if table not in tables() or name not in tables()[table].fields:
        raise ValueError(f"there is no field {name!r} in a table {table!r}")
    field = tables()[table][name]
    type = field.target or _TYPES.get(field.kind)
    if not type or type not in (among or [type]):
        raise ValueError(f"the field {name!r} is of the wrong kind for it")
    return type
