"""The tool that follows from an action's declaration."""

from functools import partial
from typing import Annotated, Any, ClassVar

import pydantic

from compbench.env.episode import Episode
from compbench.env.tools.tool import Name, Result, Text, Tool, Values, by_name, kind_in_words, labelling
from compbench.world.actions import Action, ArgumentGroup
from compbench.world.tables import Field, Kind
from compbench.world.values import show

_optional = partial(pydantic.Field, default_factory=str)
"""The action fills in the defaults. A factory's value is left out of the schema."""


class ActionTool(Tool, frozen=True):
    _action: ClassVar[Action]

    def run(self, episode: Episode) -> Result:
        world, action = episode.session.world, self._action
        texts = self.model_dump(by_alias=True, exclude_unset=True)
        row = world.named(action.table, texts.pop(action.subject))
        episode.session.see(f"{action.home}/{row['id']}")
        # A call gives the action's own arguments by name, and any other field by its label.
        own = {each.name: each.kind for each in action.arguments if isinstance(each, Field)}
        others = {name: field for name, field in world.tables[action.table].fields.items() if name not in own}
        for group in action.groups:
            others |= (fields := {field.name: field for field in group.fields(world.company, row)})
            texts |= by_name(fields, texts.pop(group.name, {}))
        with labelling(others):
            record = episode.session.act(action, row["id"], texts)
        numbers = {n: int(v) for n, v in record.fields.items() if own.get(n) is Kind.INTEGER and v.isdigit()}
        return {action.done: record.name, **record.fields, **numbers}


def tool_for(action: Action) -> type[Tool]:
    arguments = {action.subject: (Name, True)} | {each.name: _argument(each) for each in action.arguments}
    # An argument may have any name, and pydantic keeps some for itself.
    fields: dict[str, Any] = {
        f"argument_{name}": (kind, (pydantic.Field if required else _optional)(alias=name))
        for name, (kind, required) in arguments.items()
    }
    tool = pydantic.create_model(action.name, __base__=ActionTool, __doc__=action.explanation, **fields)
    tool._action, tool.effect = action, "adds" if action.undo else "destroys"
    return tool


def _argument(argument: Field | ArgumentGroup) -> tuple[Any, bool]:
    """Its type, and whether it is required. The world reads a value as text, whatever the schema calls it."""
    if isinstance(argument, ArgumentGroup):
        return Values, False
    schema: dict[str, Any] = {"type": "string", "description": f"{argument.label}."}
    default = argument.default
    if argument.kind in (Kind.INTEGER, Kind.BOOLEAN):
        schema["type"] = argument.kind.value
    elif argument.choices:
        schema["enum"] = list(argument.choices)
    elif argument.target:
        schema["description"] = kind_in_words(argument)
    else:
        schema["description"] = f"{argument.label} ({kind_in_words(argument)})."
    if default is not None and not argument.target:
        schema["default"] = show(argument, default) if schema["type"] == "string" else default
    is_required = argument.mandatory and default is None and not argument.when
    return Annotated[Text, pydantic.WithJsonSchema(schema)], is_required
