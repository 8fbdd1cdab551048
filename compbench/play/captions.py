"""An action in words."""

from collections.abc import Mapping
from typing import Any

from compbench.env.actions import Action
from compbench.grading.ending import read_ending

_NOUNS = {
    "button": "button",
    "checkbox": "checkbox",
    "link": "link",
    "menuitem": "menu item",
    "option": "suggestion",
    "radio": "option",
    "tab": "tab",
}


def caption(action: Action, tree: Mapping[str, Any]) -> str:
    match action.name, action.arguments:
        case "click", {"bid": bid}:
            return f"Click {_element(bid, tree)}"
        case "fill", {"bid": bid, "value": value}:
            return f"Type “{value}” into {_element(bid, tree)}" if value else f"Clear {_element(bid, tree)}"
        case "select_option", {"bid": bid, "options": str(option)}:
            return f"Choose “{option}” for {_element(bid, tree)}"
        case "report_infeasible", {"reason": reason}:
            return f"Report that the work cannot be done: “{reason}”"
        case "send_msg_to_user", {"text": text}:
            if not (ending := read_ending(text)):
                return f"Say “{text}”"
            return f"Answer “{ending.text}”" if ending.kind == "answer" else "Say that the work is done"
        case name, arguments:
            target = f" on {_element(arguments['bid'], tree)}" if "bid" in arguments else ""
            return name.replace("_", " ").capitalize() + target


def _element(bid: str, tree: Mapping[str, Any]) -> str:
    node = next(node for node in tree["nodes"] if node.get("browsergym_id") == bid)
    name, noun = node.get("name", {}).get("value", "").strip(), _NOUNS.get(node["role"]["value"])
    if not name:
        return f"the outlined {noun or 'element'}"
    return f"the “{name}” {noun}" if noun else f"“{name}”"
