"""What an agent may ask for. Its text is parsed, never executed."""

import ast
import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import FunctionType
from typing import Any, Literal, cast

from browsergym.core.action import functions
from browsergym.core.action.highlevel import ACTION_SUBSETS, HighLevelActionSet
from pydantic import TypeAdapter, ValidationError

MAX_CHARACTERS = 20_000
MAX_NUMBER = 1_000_000

_COORDINATE_ACTIONS = cast(list[FunctionType], ACTION_SUBSETS["coord"])
ACTION_SET = HighLevelActionSet(
    subsets=["workarena++", "custom"],
    custom_actions=[action for action in _COORDINATE_ACTIONS if "upload" not in action.__name__],
    multiaction=False,
    strict=True,
)

_ONE_CALL = "Send exactly one action and nothing else, for example scroll(0, 300)."
_LEADING_COMMENTS = re.compile(r"(?:\s|#.*)*")
_NOT_TEXT = re.compile(r"[\x00\ud800-\udfff]")
_BEFORE_ANY_STRING = re.compile(r"""^[^'"]*""")
_LEADING_ZEROS = re.compile(r"(?<![\w.])0+(?=\d)")
# BrowserGym does not hold agents to the types that it declares for these. The browser knows the keys' names.
_WIDER_TYPES: Mapping[str, Any] = {
    **dict.fromkeys(("x", "y", "dx", "dy"), float),
    "enable_autocomplete_menu": bool | Literal[0, 1],
    "modifiers": list[str],
}


class ActionError(Exception):
    """The agent's mistake. The message is shown to the agent as `last_action_error`."""


@dataclass(frozen=True)
class Action:
    """One call, with every argument under BrowserGym's name for it and defaults filled in."""

    name: str
    arguments: Mapping[str, Any]


def parse(text: str) -> Action:
    name, call = _only_call(text)
    if name not in ACTION_SET.action_set:
        raise ActionError(f"There is no action {name!r}. The actions are {', '.join(ACTION_SET.action_set)}.")
    usage = f"Usage: {ACTION_SET.action_set[name].signature}"
    named = {keyword.arg or "**": _literal(keyword.value) for keyword in call.keywords}
    if len(named) < len(call.keywords):
        raise ActionError(f"An argument is given twice. {usage}")
    try:
        bound = inspect.signature(getattr(functions, name)).bind(*map(_literal, call.args), **named)
    except TypeError as error:
        raise ActionError(f"Wrong arguments: {error}. {usage}") from None
    arguments = {}
    for parameter, declared in bound.signature.parameters.items():
        given = bound.arguments.get(parameter)
        arguments[parameter] = declared.default if given is None else given
        try:
            _type_of(name, parameter).validate_python(arguments[parameter], strict=True)
        except ValidationError as error:
            raise ActionError(f"Wrong {parameter}: {error.errors()[0]['msg']}. {usage}") from None
    return Action(name, arguments)


def _only_call(text: object) -> tuple[str, ast.Call]:
    if not isinstance(text, str):
        raise ActionError(f"An action is a string, not {type(text).__name__}. {_ONE_CALL}")
    if len(text) > MAX_CHARACTERS:
        raise ActionError(f"An action has at most {MAX_CHARACTERS:,} characters.")
    # Python, unlike BrowserGym, would take the first line's indentation and a number like 064 for mistakes.
    code = _LEADING_COMMENTS.sub("", _checked(text), count=1).rstrip()
    code = _BEFORE_ANY_STRING.sub(lambda start: _LEADING_ZEROS.sub("", start[0]), code)
    try:
        statements = ast.parse(code).body
    except SyntaxError as error:
        raise ActionError(f"The action is malformed: {error.msg}. {_ONE_CALL}") from None
    except (RecursionError, MemoryError):
        raise ActionError(f"The action is nested too deeply. {_ONE_CALL}") from None
    match statements:
        case [ast.Expr(ast.Call(ast.Name(name)) as call)]:
            return name, call
    raise ActionError(_ONE_CALL)


def _literal(node: ast.expr) -> object:
    return [_scalar(item) for item in node.elts] if isinstance(node, ast.List | ast.Tuple) else _scalar(node)


def _scalar(node: ast.expr) -> Any:
    match node:
        case ast.Constant(str(text)):
            return _checked(text)
        case ast.Constant(None):
            return None
        case ast.Constant(int(number) | float(number)):
            if number > MAX_NUMBER:
                raise ActionError(f"A number lies between -{MAX_NUMBER:,} and {MAX_NUMBER:,}.")
            return number
        case ast.UnaryOp(ast.UAdd() | ast.USub() as sign, ast.Constant(int() | float()) as size):
            return -_scalar(size) if isinstance(sign, ast.USub) else _scalar(size)
    raise ActionError("An argument is a quoted string, a number, True, False or a list of strings.")


def _checked(text: str) -> str:
    # JSON escapes an emoji as a pair of surrogates, which Python reads as two characters.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
    if _NOT_TEXT.search(text):
        raise ActionError("An action cannot contain a NUL character or a lone surrogate.")
    return text


@cache
def _type_of(action: str, parameter: str) -> TypeAdapter[Any]:
    return TypeAdapter(_WIDER_TYPES.get(parameter, getattr(functions, action).__annotations__[parameter]))
