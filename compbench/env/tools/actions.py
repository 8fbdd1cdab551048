"""The tool that follows from an action's declaration."""

from typing import Any, ClassVar

import pydantic

from compbench.env.episode import Episode
from compbench.env.tools.tool import Name, Result, Text, Tool, Values, by_name, in_words, kind_in_words
from compbench.world import acting
from compbench.world.actions import Action, ArgumentGroup
from compbench.world.tables import Field, Kind
from compbench.world.values import show
from compbench.world.world import Invalid


class ActionTool(Tool, frozen=True):
    _action: ClassVar[Action]

    def run(self, episode: Episode) -> Result:
        world, action, texts = (
            episode.session.world,
            self._action,
            self.model_dump(by_alias=True, exclude_unset=True),
        )
        row = world.named(action.table, texts.pop(action.subject))
        episode.session.see(f"{action.home}/{row['id']}")
        for group in action.groups:
            texts |= by_name(group.fields(world.company, row), texts.pop(group.name, {}))
        try:
            result = acting.act(world, action, row["id"], {name: str(value) for name, value in texts.items()})
        except Invalid as error:
            raise in_words(error, action.fields(world.company, row).values()) from None
        return {action.done: result.name, **result.fields}


def tool_for(action: Action) -> type[Tool]:
    arguments = {action.subject: (Name, pydantic.Field(alias=action.subject))}
    arguments |= {each.name: _argument(each) for each in action.arguments}
    # An argument may have any name, and pydantic keeps some for itself.
    fields: dict[str, Any] = {f"argument_{name}": each for name, each in arguments.items()}
    tool: type[ActionTool] = pydantic.create_model(
        action.name, __base__=ActionTool, __doc__=action.explanation, **fields
    )
    tool._action = action
    return tool


def _argument(argument: Field | ArgumentGroup) -> tuple[Any, Any]:
    if isinstance(argument, ArgumentGroup):
        return Values, pydantic.Field({}, alias=argument.name)
    required = argument.mandatory and argument.default is None
    if argument.kind is Kind.INTEGER:
        return int, pydantic.Field(... if required else argument.default, alias=argument.name)
    if argument.target:
        return Name, pydantic.Field(... if required else "", alias=argument.name)
    shown = ... if required else show(argument, argument.default)
    return Text, pydantic.Field(shown, alias=argument.name, description=kind_in_words(argument))
