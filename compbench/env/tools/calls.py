"""The tools by name, their schemas, and the reading of a call. A call's text is parsed, never executed."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic.alias_generators import to_snake

from compbench.env.actions import MAX_CHARACTERS, ActionError
from compbench.env.tools import reads, requester, workplace, writes
from compbench.env.tools.actions import ActionTool, tool_for
from compbench.env.tools.tool import Tool
from compbench.world.core_tables import MAIL
from compbench.world.domains import Domains
from compbench.world.installed import schema_of

Call = TypeVar("Call", bound=BaseModel)

_JSON = TypeAdapter[Any](Any)


def _inlined(schema: Any, definitions: Mapping[str, Any]) -> Any:
    """Many chat templates and servers cannot follow a reference."""
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {key: _inlined(it, definitions) for key, it in schema.items() if not _only_costs_tokens(key, it)}


def _only_costs_tokens(key: str, value: Any) -> bool:
    """Pydantic's titles, and what a model takes for granted. A parameter of such a name is a dict."""
    match key, value:
        case ("title", str()) | ("additionalProperties", False):
            return True
        case _:
            return key == "default" and value in ("", [], {})


@cache
def described(kind: type[BaseModel]) -> tuple[str, dict[str, Any]]:
    """What a model is told of a tool, and the schema of its arguments."""
    schema = kind.model_json_schema()
    description, definitions = " ".join(schema.pop("description", "").split()), schema.pop("$defs", {})
    return description, _inlined(schema, definitions)


@cache
def tools_of(domains: Domains) -> dict[str, type[Tool]]:
    """An action's tool is named as the action is. The order is that of the prompt."""
    shifts = (workplace.SearchMail, workplace.ReadMail, workplace.ReadDocument, workplace.Wait)
    tools: tuple[type[Tool], ...] = (
        *(reads.Describe, reads.Query, reads.Get),
        *(writes.Create, writes.Update, writes.Delete, writes.DeleteNote),
        *map(tool_for, schema_of(domains).actions.values()),
        *(reads.SearchArticles, reads.ReadArticle, reads.ReadReport),
        *(shifts if MAIL.name in schema_of(domains).tables else ()),
        *(requester.MessageRequester, requester.Finish),
    )
    return {it.__name__ if issubclass(it, ActionTool) else to_snake(it.__name__): it for it in tools}


@cache
def declarations(domains: Domains) -> list[dict[str, Any]]:
    """The tools of a world with those domains, as OpenAI's API and chat templates take them."""
    found = []
    for name, kind in tools_of(domains).items():
        description, parameters = described(kind)
        found.append({"name": name, "description": description, "parameters": parameters})
    return [{"type": "function", "function": function} for function in found]


def spell_call(name: str, arguments: str | Mapping[str, Any]) -> str:
    """The action for a call. Arguments that are text, as a model wrote them, go in as they are."""
    return f"{name}({arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)})"


def split_call(action: str) -> tuple[str, dict[str, Any] | None]:
    """The name and the arguments, which are None unless they are a JSON object."""
    name, _, rest = action.strip().partition("(")
    # Some servers send null for no arguments, and some encode the object twice.
    arguments = _decoded(_decoded(rest[:-1].strip() or "null")) if rest.endswith(")") else rest
    return name.strip(), {} if arguments is None else arguments if isinstance(arguments, dict) else None


def _decoded(value: Any) -> Any:
    """What a text holds, if it is JSON."""
    if isinstance(value, str):
        with suppress(ValueError):
            decoded = _JSON.validate_json(value)
            json.dumps(decoded, allow_nan=False)  # 1e999 is read as infinity, which cannot be sent back
            return decoded
    return value


def _given(value: Any, schema: Mapping[str, Any]) -> Any:
    """Models send a list or an object as JSON text, 2.0 for 2, and null for what they leave out.

    Among a record's values, null empties the field, and text is text whatever it looks like.
    """
    if schema.get("type") in ("array", "object"):
        value = _decoded(value)
    if schema.get("type") == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, list) and "items" in schema:
        return [_given(each, schema["items"]) for each in value]
    if isinstance(value, dict) and "properties" in schema:
        given = {key: _given(each, schema["properties"].get(key, {})) for key, each in value.items()}
        return {key: each for key, each in given.items() if each is not None}
    return value


def parse(action: object, domains: Domains) -> Tool:
    if not isinstance(action, str) or len(action) > MAX_CHARACTERS:
        raise ActionError(f"A call is a string of at most {MAX_CHARACTERS:,} characters.")
    name, arguments = split_call(action)
    if name not in (tools := tools_of(domains)):
        fault = "No tool was called." if name.startswith("#") else f"There is no tool {name[:60]!r}."
        raise ActionError(f"{fault} The tools are {', '.join(tools)}.")
    if arguments is None:
        form = 'The arguments are one JSON object, as in describe({"table": "Users"}).'
        raise ActionError(f"{form} {_usage(name, tools[name])}")
    return validated(name, tools[name], arguments)


def validated(name: str, kind: type[Call], arguments: Mapping[str, Any]) -> Call:
    try:
        return kind.model_validate(_given(dict(arguments), described(kind)[1]))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, it['loc'])) or name}: {it['msg']}." for it in error.errors()[:5])
        raise ActionError(f"{' '.join(faults)} {_usage(name, kind)}") from None


def _usage(name: str, kind: type[BaseModel]) -> str:
    return f"{name} takes {', '.join(described(kind)[1]['properties']) or 'nothing'}."
