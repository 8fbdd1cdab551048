"""The oracle's actions, as a model would ask for them through each interface."""

from dataclasses import replace
from functools import cache

from compbench.env.actions import parse
from compbench.env.requester import by_cues
from compbench.env.tools.calls import split_call
from compbench.runs.format import Job, Settings
from compbench.runs.play import player_for, record
from tests.agents.vendors.servers import batch, call, member

computer, browser = member("computer"), member("browser")
_BY_COORDINATES = Settings(observe="full", coordinates=True)
_ORACLES = {
    "anthropic": Settings(mode="tools", observe="text"),
    "anthropic-browser": Settings(observe="text"),
    "anthropic-computer": _BY_COORDINATES,
    "openai-computer": _BY_COORDINATES,
}


def oracles_trace(api, task, seed=0):
    """It plays with the actions that the interface has."""
    return _played(_ORACLES[api].model_dump_json(), task, seed)


@cache
def _played(manner, task, seed):
    settings = Settings.model_validate_json(manner)

    def plays(assignment, observation, step):
        player_for("oracle", settings)(assignment, observation, lambda move: step(_by_notches(move)))

    return record(plays, by_cues, settings, Job(task=task, seed=seed))


def _by_notches(move):
    """Anthropic's wheel turns 100 pixels at a time. The oracle looks again after it has scrolled."""
    if not move.action.startswith("scroll_at"):
        return move
    x, y, *lengths = parse(move.action).arguments.values()
    dx, dy = (length and (length // 100 or 1) * 100 for length in lengths)
    return replace(move, action=f"scroll_at({x}, {y}, {dx}, {dy})")


def ref(bid):
    return {"type": "ref", "ref": f"ref_{bid}"}


def at(x, y):
    return {"type": "coordinate", "x": x, "y": y}


def replies(api, actions):
    """A model looks after each action. It says DONE in words, and anything else by a call."""
    if api == "anthropic":
        return [[call(name, **arguments)] for name, arguments in map(split_call, actions)]
    spell = {"anthropic-browser": _by_ref, "anthropic-computer": _by_computer, "openai-computer": _in_a_batch}
    return [
        _in_words(action.name, action.arguments) or spell[api](action.name, *action.arguments.values())
        for action in map(parse, actions)
    ]


def _in_words(name, arguments):
    if name == "send_msg_to_user" and arguments["text"] == "DONE":
        return ["DONE"]
    return [call(name, **arguments)] if name in ("send_msg_to_user", "report_infeasible") else None


def _by_ref(*action):
    match action:
        case "click", bid, *_:
            use = browser("left_click", target=ref(bid))
        case "fill" | "select_option", bid, value, *_:
            use = browser("form_input", target=ref(bid), value=value)
    return [use, browser("read_page")]


def _by_computer(*action):
    match action:
        case "mouse_click", x, y, _:
            use = computer("left_click", coordinate=[x, y])
        case "keyboard_insert_text" | "keyboard_type", text:
            use = computer("type", text=text)
        case "keyboard_press", key:
            use = computer("key", text=key.replace("ControlOrMeta", "ctrl").replace("Enter", "Return"))
        case "scroll_at", x, y, dx, dy:
            way = ("right" if dx > 0 else "left") if dx else "down" if dy > 0 else "up"
            use = computer(
                "scroll", coordinate=[x, y], scroll_direction=way, scroll_amount=abs(dx + dy) // 100
            )
    return [use, computer("screenshot")]


def _in_a_batch(*action):
    match action:
        case "mouse_click", x, y, _:
            return [batch({"type": "click", "button": "left", "x": x, "y": y})]
        case "keyboard_insert_text" | "keyboard_type", text:
            return [batch({"type": "type", "text": text})]
        case "keyboard_press", key:
            return [
                batch({"type": "keypress", "keys": key.replace("ControlOrMeta", "ctrl").upper().split("+")})
            ]
        case "scroll_at", x, y, dx, dy:
            return [batch({"type": "scroll", "x": x, "y": y, "scroll_x": dx, "scroll_y": dy})]
    raise AssertionError(action)
