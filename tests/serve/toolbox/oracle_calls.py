"""The oracle's actions in the browser, as the calls of an agent that has the toolbox."""

from compbench.env.actions import parse


def as_call(action):
    """The tool's name and its arguments."""
    match (parsed := parse(action)).name, *parsed.arguments.values():
        case "click", bid, *_:
            return "browser_click", {"target": f"e{bid}"}
        case "fill", bid, text, _:
            return "browser_type", {"target": f"e{bid}", "text": text}
        case "select_option", bid, option:
            return "browser_select_option", {"target": f"e{bid}", "values": [option]}
        case "goto", url:
            return "browser_navigate", {"url": url}
        case ("go_back",):
            return "browser_navigate_back", {}
        case "mouse_click", x, y, _:
            return "browser_mouse_click_xy", {"x": x, "y": y}
        case "scroll_at", x, y, right, down:
            return "browser_mouse_wheel", {"x": x, "y": y, "deltaX": right, "deltaY": down}
        case "keyboard_insert_text", text:
            return "browser_type", {"text": text}
        case "keyboard_press", key:
            return "browser_press_key", {"key": key}
        case "send_msg_to_user" | "report_infeasible", _:
            return parsed.name, dict(parsed.arguments)
    raise AssertionError(f"No call is known for {action}.")
