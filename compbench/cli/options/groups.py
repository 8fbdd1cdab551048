"""Options that belong together are a dataclass, which a command takes as one parameter."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import update_wrapper
from inspect import Parameter, Signature, signature
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer needs it, with a parameter for each field of each group."""
    declared = signature(command).parameters.values()
    groups: dict[str, Any] = {it.name: it.annotation for it in declared if is_dataclass(it.annotation)}
    flat = [
        parameter.replace(kind=Parameter.KEYWORD_ONLY)
        for each in declared
        for parameter in (signature(each.annotation).parameters.values() if each.name in groups else [each])
    ]

    def gather(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    update_wrapper(gather, command, updated=())
    vars(gather)["__signature__"] = Signature(flat)
    gather.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return gather
