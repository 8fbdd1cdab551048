"""What each of a vendor's actions does in the real browser."""

import re
from io import BytesIO
from typing import get_args

import pytest
from anthropic.types import BrowserMemberName, ComputerMemberName
from openai.types.responses import ComputerAction
from PIL import Image

from compbench.agents.prompt import NO_ACTION
from compbench.env.pictures import changed_area
from tests.agents.vendors.replays import at, browser, computer, ref
from tests.agents.vendors.servers import batch, call, decoded

DONE, ENDING = ["DONE"], "send_msg_to_user('DONE')"
BLANK = (900, 12)
"""A point of the masthead with nothing on it."""
X, Y = BLANK

COMPUTER = [
    (computer("screenshot"), []),
    (computer("zoom", region=[0, 0, 320, 180]), []),
    (computer("mouse_move", coordinate=BLANK), ["mouse_move(900, 12)"]),
    (computer("cursor_position"), []),
    (computer("left_click"), ["mouse_click(900, 12)"]),
    (computer("left_mouse_down"), ["mouse_down(900, 12)"]),
    (computer("left_mouse_up"), ["mouse_up(900, 12)"]),
    (computer("middle_click", coordinate=BLANK), ["mouse_click(900, 12, 'middle')"]),
    (
        computer("double_click", coordinate=BLANK, text="shift"),
        ["keyboard_down('shift')", "mouse_dblclick(900, 12)", "keyboard_up('shift')"],
    ),
    (computer("triple_click", coordinate=BLANK), ["mouse_click(900, 12)", "keyboard_press('Control+a')"]),
    (
        computer("left_click_drag", start_coordinate=BLANK, coordinate=[910, 13]),
        ["mouse_drag_and_drop(900, 12, 910, 13)"],
    ),
    (computer("scroll", scroll_direction="up", scroll_amount=3), ["scroll_at(910, 13, 0, -300)"]),
    (computer("key", text="Page_Down", repeat=2), ["keyboard_press('Page_Down')"] * 2),
    (computer("type", text='It\'s "é"'), ["keyboard_type('It\\'s \"é\"')"]),
    (computer("type", text="x" * 1001), [f"keyboard_insert_text('{'x' * 1001}')"]),
    (computer("wait", duration=30), ["noop(0)"]),
    (call("goto", url="/user"), ["goto('/user')"]),
]
BROWSER = [
    (browser("screenshot"), []),
    (browser("zoom", region=[0, 0, 320, 180]), []),
    (browser("read_page"), []),
    (browser("find", query="menu"), []),
    (browser("get_page_text"), []),
    (browser("list_tabs"), []),
    (browser("mouse_move", target=at(X, Y)), ["mouse_move(900, 12)"]),
    (browser("left_mouse_down", target=at(X, Y)), ["mouse_down(900, 12)"]),
    (browser("left_mouse_up", target=at(X, Y)), ["mouse_up(900, 12)"]),
    (browser("middle_click", target=at(X, Y)), ["mouse_click(900, 12, 'middle')"]),
    (
        browser("left_click_drag", target=at(910, 13), **{"from": at(X, Y)}),
        ["mouse_drag_and_drop(900, 12, 910, 13)"],
    ),
    (browser("scroll", target=at(X, Y), scroll_direction="right"), ["scroll_at(900, 12, 300, 0)"]),
    (browser("hover", target=ref(11)), ["hover('11')"]),
    (browser("scroll_to", target=ref(11)), ["hover('11')"]),
    (browser("left_click", target=ref(11), modifiers="shift"), ["click('11', 'left', ['shift'])"]),
    (browser("double_click", target=ref(11)), ["dblclick('11')"]),
    (browser("form_input", target=ref(11), value=12), ["fill('11', '12')"]),
    (browser("triple_click", target=ref(11)), ["click('11')", "keyboard_press('Control+a')"]),
    (browser("type", text="ab"), ["keyboard_type('ab')"]),
    (browser("key", text="Home Delete"), ["keyboard_press('Home')", "keyboard_press('Delete')"]),
    (browser("wait", duration=0.5), ["noop(0)"]),
    (browser("navigate", url="app.test/user"), ["goto('http://app.test/user')"]),
    (browser("navigate", url="back"), ["go_back()"]),
    (browser("navigate", url="reload"), ["keyboard_press('F5')"]),
    (browser("new_tab"), ["new_tab()"]),
    (browser("switch_tab", tab_id="tab_1"), ["tab_focus(0)"]),
    (browser("close_tab", tab_id="tab_2"), ["tab_focus(1)", "tab_close()"]),
]
POINT = {"x": X, "y": Y}
OPENAI = [
    ({"type": "screenshot"}, []),
    ({"type": "move", **POINT}, ["mouse_move(900, 12)"]),
    ({"type": "click", "button": "wheel", **POINT}, ["mouse_click(900, 12, 'middle')"]),
    (
        {"type": "click", "button": "left", "keys": ["SHIFT"], **POINT},
        ["keyboard_down('SHIFT')", "mouse_click(900, 12)", "keyboard_up('SHIFT')"],
    ),
    ({"type": "double_click", "keys": None, **POINT}, ["mouse_dblclick(900, 12)"]),
    (
        {"type": "drag", "path": [POINT, POINT, {"x": 910, "y": 13}]},
        ["mouse_drag_and_drop(900, 12, 910, 13)"],
    ),
    ({"type": "scroll", "scroll_x": 0, "scroll_y": 250, **POINT}, ["scroll_at(900, 12, 0, 250)"]),
    ({"type": "keypress", "keys": ["CTRL", "A"]}, ["keyboard_press('CTRL+a')"]),
    ({"type": "keypress", "keys": ["ARROWDOWN"]}, ["keyboard_press('ARROWDOWN')"]),
    ({"type": "type", "text": "a"}, ["keyboard_type('a')"]),
    ({"type": "wait"}, ["noop(0)"]),
    ({"type": "click", "button": "back", **POINT}, ["go_back()"]),
]


def expected(table):
    return [*(action for _, actions in table for action in actions), ENDING]


@pytest.mark.parametrize(
    ("api", "table", "names"),
    [("anthropic-computer", COMPUTER, ComputerMemberName), ("anthropic-browser", BROWSER, BrowserMemberName)],
)
def test_every_member_of_a_toolset_works_or_is_switched_off(plays, api, table, names):
    trace, server = plays(api, [[use for use, _ in table], DONE])
    assert list(trace.result.actions) == expected(table)
    assert [result for result in server.results() if result["is_error"]] == []
    off = {name for name, it in server.requests[0]["tools"][0]["configs"].items() if not it["enabled"]}
    assert sorted([*{use["name"] for use, _ in table} - {"goto"}, *off]) == sorted(get_args(names))


def test_every_action_of_a_batch_is_a_step_and_one_picture_answers_them(plays):
    trace, server = plays("openai-computer", [[batch(*(action for action, _ in OPENAI))], DONE])
    assert list(trace.result.actions) == expected(OPENAI)
    assert (server.told(), len(server.pictures())) == ("", 1)
    assert len({action["type"] for action, _ in OPENAI}) == len(get_args(get_args(ComputerAction)[0]))


def test_points_are_those_of_a_scaled_picture_and_a_zoom_has_the_detail_of_the_screen(plays):
    looks = [computer("screenshot"), computer("zoom", region=[0, 0, 320, 180])]
    moves = [computer("mouse_move", coordinate=[450, 6]), computer("cursor_position")]
    outside = computer("left_click", coordinate=[640, 6])
    trace, server = plays("anthropic-computer", [[*looks, *moves, outside], DONE], picture_width=640)
    whole, part = map(decoded, server.pictures())
    screen = Image.open(BytesIO(trace.screenshots["000.png"]))
    assert (whole.size, changed_area(part, screen.crop((0, 0, 640, 360)))) == ((640, 360), None)
    assert trace.result.actions[0] == "mouse_move(900, 12)"
    assert "X=450,Y=6" in server.told()
    assert "The point (640, 6) is outside the screenshot, which is 640 wide" in server.told()
    assert "640 pixels wide and 360 high" in server.requests[0]["system"][0]["text"]


def test_a_failed_call_costs_one_step_lets_go_of_its_keys_and_ends_the_sequence(plays):
    zooming = computer("scroll", coordinate=BLANK, scroll_direction="up", scroll_amount=1, text="ctrl")
    later = [computer("left_click"), call("send_msg_to_user", text="DONE"), call("keep_notes", notes="X7")]
    wrong = [
        computer("right_click"),
        computer("left_click", coordinate="here"),
        computer("zoom", region=[9, 9, 9, 9]),
        computer("key", text="a", repeat=0),
        computer("fly\nnoop(0)"),
        browser("screenshot"),
        call("goto", address="/"),
        call("click", bid="11"),
    ]
    trace, server = plays("anthropic-computer", [[zooming, *later], *([use] for use in wrong), DONE])
    actions = list(trace.result.actions)
    assert actions[:3] == ["keyboard_down('ctrl')", "scroll_at(900, 12, 0, -100)", "keyboard_up('ctrl')"]
    assert [result["is_error"] for result in server.results(1)] == [True, True, True, False]
    assert re.search("does not zoom.*\nNot executed: an earlier computer action", server.told(1))
    assert [it.startswith(NO_ACTION) and "\n" not in it for it in actions[3:-1]] == [True] * len(wrong)
    assert all(server.results(request)[0]["is_error"] for request in range(2, len(server.requests)))


def test_a_batch_ends_at_its_first_failure(plays):
    move, right = {"type": "move", **POINT}, {"type": "click", "button": "right", **POINT}
    script = [[batch(move, right, move), batch(move)], [batch(move, {"type": "drag", "path": [POINT]})]]
    trace, server = plays("openai-computer", [*script, [{"name": "goto", "input": "{"}], DONE])
    assert list(trace.result.actions[:2]) == ["mouse_move(900, 12)", "mouse_click(900, 12, 'right')"]
    assert re.match(r"Action 2 \(click\) failed\. .*no context menu.*\nA later batch", server.told(1))
    assert [action.startswith(NO_ACTION) for action in trace.result.actions[2:]] == [False, True, True, False]
    assert server.told(2) == "Action 2 (drag) failed. A path has at least two points."
    assert server.told(3) == "goto takes one string, url."


def test_a_batch_with_an_unknown_action_is_not_begun(plays, server_for):
    (server := server_for("openai-computer")).is_typed = False
    trace, _ = plays("openai-computer", [[batch({"type": "wait"}, {"type": "fly"})], DONE], server=server)
    assert [action.startswith(NO_ACTION) for action in trace.result.actions] == [True, False]
    assert re.match("No action of the batch was taken: .*fly", server.told())


def test_safety_checks_are_acknowledged_and_stored(plays):
    check = {"id": "sc_1", "code": "malicious_instructions", "message": "The page gives orders."}
    trace, server = plays("openai-computer", [[batch({"type": "wait"}, pending_safety_checks=[check])], DONE])
    assert server.requests[1]["input"][-1]["acknowledged_safety_checks"] == [check]
    assert trace.steps[0].notes == "Safety check malicious_instructions: The page gives orders."


def test_a_tab_keeps_its_id_when_an_earlier_one_closes(plays):
    opening = [browser("new_tab"), browser("navigate", url="/user"), browser("key", text="ctrl+t")]
    closing = [browser("close_tab", tab_id="tab_1"), browser("get_page_text", tab_id="tab_2")]
    trace, server = plays(
        "anthropic-browser", [opening, closing, [browser("screenshot", tab_id="tab_1")], DONE]
    )
    assert server.results(1)[2]["content"][-1]["state_changes"] == [{"type": "tab_opened", "tab_id": "tab_3"}]
    tabs = [(it["tab_id"], it["url"], it["active"]) for it in server.results(2)[1]["content"][-1]["tabs"]]
    assert tabs == [("tab_2", "http://app.test/user", True), ("tab_3", "about:blank", False)]
    assert server.told(3) == "There is no tab tab_1. The tabs are tab_2, tab_3."
    assert trace.result.steps == 8
