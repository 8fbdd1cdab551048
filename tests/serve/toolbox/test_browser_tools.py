import io
import re
from contextlib import ExitStack

import pytest
from PIL import Image

from compbench.agents.usage import Usage
from compbench.runs.booking import Booking
from compbench.runs.format import Job, Settings
from compbench.serve.episode import RemoteEpisode
from compbench.serve.toolbox import call, tools_for
from tests.env.tools.test_descriptions import undescribed
from tests.serve.toolbox.oracle_calls import as_call

TASK = "l1.create.incident"
BY_REF = {
    f"browser_{it}" for it in ("snapshot", "find", "click", "fill_form", "select_option", "hover", "drag")
}
BY_POINT = {f"browser_mouse_{it}" for it in ("click_xy", "move_xy", "drag_xy", "down", "up", "wheel")}


class Agent:
    def __init__(self, task=TASK, seed=0, **settings):
        self._ended = []
        booking = Booking(
            Settings(**{"observe": "text", **settings}), Job(task=task, seed=seed), self._ended.append
        )
        self.episode = RemoteEpisode(booking)

    def call(self, tool, /, **arguments):
        return call(self.episode, f"browser_{tool}", arguments)

    def ref(self, element):
        return re.search(rf"- {re.escape(element)}.*\[ref=(\w+)\]", self.call("snapshot").text)[1]

    def trace(self):
        self.episode.abandon()
        return self._ended[0]

    def actions(self):
        return list(self.trace().result.actions)


@pytest.fixture
def agent():
    with ExitStack() as stack:

        def start(*arguments, **settings):
            stack.callback((started := Agent(*arguments, **settings)).episode.abandon)
            return started

        yield start


@pytest.fixture
def form(agent, seed_in):
    (clerk := agent(TASK, seed_in(TASK, "alderway"))).call("navigate", url="/incident/new")
    return clerk


def names(**settings):
    return {tool.name for tool in tools_for(Settings(**settings), TASK)}


def test_what_is_observed_decides_the_tools():
    assert names() - names(observe="text") == BY_POINT | {"browser_take_screenshot"}
    assert names() - names(observe="screenshot") == BY_REF
    assert names(browser="own") == {"send_msg_to_user", "report_infeasible"}


@pytest.mark.parametrize("observe", ["full", "text", "screenshot"])
def test_every_tool_and_parameter_has_a_description(observe):
    tools = tools_for(Settings(observe=observe), TASK)
    assert all(tool.description and "$ref" not in str(tool.schema) for tool in tools)
    assert [path for tool in tools for path in undescribed(tool.schema, tool.name)] == []


def test_each_call_is_the_actions_that_it_stands_for(agent):
    clerk = agent(observe="full")
    box, go = (clerk.ref(it)[1:] for it in ('searchbox "Search everything"', 'button "Go"'))
    on, point = {"target": f"e{box}"}, {"x": 600, "y": 400.5}
    script = [
        ("click", {"ref": f"e{box}", "element": "Search"}, f"click('{box}')"),
        (
            "click",
            on | {"doubleClick": True, "modifiers": ["Shift"]},
            f"dblclick('{box}', modifiers=['Shift'])",
        ),
        ("hover", on, f"hover('{box}')"),
        ("type", on | {"text": "it's\n\\", "slowly": True}, f"fill('{box}', \"it's\\n\\\\\", True)"),
        ("type", {"text": 12}, "keyboard_insert_text('12')"),
        ("type", {"text": "3", "slowly": True}, "keyboard_type('3')"),
        ("press_key", {"key": "Control+a"}, "keyboard_press('Control+a')"),
        ("drag", {"startTarget": f"e{go}", "endTarget": f"e{box}"}, f"drag_and_drop('{go}', '{box}')"),
        ("type", on | {"text": "vpn", "submit": True}, f"fill('{box}', 'vpn')", f"press('{box}', 'Enter')"),
        ("navigate_back", {}, "go_back()"),
        ("mouse_move_xy", point, "mouse_move(600, 400.5)"),
        ("mouse_down", {"x": 1270, "y": 710}, "mouse_down(1270, 710)"),
        ("mouse_up", {"x": 1270, "y": 710}, "mouse_up(1270, 710)"),
        ("mouse_click_xy", {"x": 1270, "y": 710, "clickCount": 2}, "mouse_dblclick(1270, 710)"),
        (
            "mouse_drag_xy",
            {"startX": 1, "startY": 2, "endX": 3, "endY": 4},
            "mouse_drag_and_drop(1, 2, 3, 4)",
        ),
        ("mouse_wheel", {"deltaY": -100}, "scroll(0, -100)"),
        ("mouse_wheel", point | {"deltaY": 100}, "scroll_at(600, 400.5, 0, 100)"),
        ("wait_for", {"time": 0.01, "text": "my work", "textGone": "no such words"}, "noop(10)"),
        ("tabs", {"action": "new"}, "new_tab()"),
        ("find", {"text": "on a blank page"}),
        ("tabs", {"action": "close"}, "tab_close()"),
        ("tabs", {"action": "new", "url": "/incident"}, "new_tab()", "goto('/incident')"),
        ("tabs", {"action": "list"}),
        ("tabs", {"action": "select", "index": 0}, "tab_focus(0)"),
        ("tabs", {"action": "close", "index": 1}, "tab_focus(1)", "tab_close()"),
    ]
    answers = [clerk.call(tool, **arguments) for tool, arguments, *_ in script]
    assert [answer.text for answer in answers if answer.failed or answer.png] == []
    assert re.search(r"- 0: \[.*\n- 1: \(current\) \[.*\]\(http://app.test/incident\)", answers[-3].text)
    assert clerk.actions() == [action for _, _, *actions in script for action in actions]


def test_a_form_is_a_step_for_each_field_and_stops_at_the_first_that_fails(form):
    title, category, caller, number = map(
        form.ref,
        ('textbox "Short description"', 'combobox "Category"', 'combobox "Caller"', 'textbox "Number"'),
    )
    fields = [
        {"target": title, "name": "Short description", "type": "textbox", "value": 'A "b": c'},
        {"target": category, "name": "Category", "type": "combobox", "value": "Network"},
        {"target": caller, "name": "Caller", "type": "combobox", "value": "zzz"},
    ]
    filled = form.call("fill_form", fields=fields)
    assert not filled.failed
    assert f'[ref={title}]: "A \\"b\\": c"\n' in filled.text
    assert '- option "Network" [selected]' in filled.text
    stopped = form.call("fill_form", fields=[{"target": number, "type": "textbox", "value": "1"}, *fields])
    assert stopped.failed
    assert f'field 1 of 4. The <input> with ref "{number}" is read-only.' in stopped.text
    assert [it.partition("(")[0] for it in form.actions()] == [
        "goto",
        "fill",
        "select_option",
        "fill",
        "fill",
    ]


def test_a_checkbox_is_clicked_only_if_it_is_not_as_asked(form):
    page = form.call("navigate", url="/incident").text
    box = re.findall(r"- checkbox .*\[ref=(\w+)\]", page)[-1]
    for value, is_ticked in [("true", True), (True, True), ("false", False), ("false", False)]:
        page = form.call("fill_form", fields=[{"target": box, "type": "checkbox", "value": value}]).text
        assert bool(re.search(rf"\[checked\].*\[ref={box}\]", page)) == is_ticked
    assert form.call("fill_form", fields=[{"target": box, "type": "checkbox", "value": "perhaps"}]).failed
    assert form.actions()[2:4] == [f"click('{box[1:]}')"] * 2
    assert form.episode.state.steps == 5


def test_looking_is_free_even_when_it_fails(form):
    impact = form.ref('combobox "Impact"')
    part = form.call("snapshot", target=impact).text
    assert (part.count("- option"), "Urgency" in part) == (3, False)
    assert "- link" not in form.call("snapshot", depth=1).text
    assert f'- combobox "Impact" [ref={impact}]: "3 - Low"' in form.call("find", text="IMPACT").text
    assert form.call("find", text="impact", maxResults=1).text.count("[ref=") == 1
    assert all(form.call("snapshot", **wrong).failed for wrong in ({"target": "e99999"}, {"filename": "a"}))
    assert form.actions() == ["goto('/incident/new')"]


def test_a_wrong_call_costs_a_step_and_does_nothing(form):
    answers = [
        form.call("click"),
        form.call("click", target="e12", **{"x\ngo_back()": 1}),
        form.call("take_screenshot"),
        call(form.episode, "go_back() #", {}),
        form.call("click", target="e99999"),
        form.call("type", target=form.ref('combobox "Impact"'), text="1", submit=True),
        form.call("wait_for", text="no such words"),
        form.call("tabs", action="select"),
    ]
    assert all(it.failed and it.text.startswith("### Error\n") and not it.png for it in answers)
    assert "browser_click takes element, target" in answers[0].text
    assert "Use browser_select_option." in answers[5].text
    assert {step.url for step in form.trace().steps[1:]} == {"http://app.test/incident/new"}
    assert form.episode.state.steps == 1 + len(answers)


def test_the_step_limit_ends_a_call_halfway(agent):
    clerk = agent(max_steps=1)
    last = clerk.call("tabs", action="new", url="/incident")
    assert (last.failed, last.text) == (False, "### Result\nThe episode is over (step_limit).")
    assert clerk.call("snapshot").failed
    assert clerk.actions() == ["new_tab()"]


def test_reasoning_and_usage_go_with_the_first_step_and_a_message_gets_its_reply(agent):
    clerk, usage = agent(), Usage(prompt_tokens=9, completion_tokens=1, seconds=0)
    call(clerk.episode, "browser_tabs", {"action": "new", "url": "/"}, reasoning="Why.", usage=usage)
    assert "replies: I have nothing to add" in call(clerk.episode, "send_msg_to_user", {"text": "Hm?"}).text
    assert [(it.reasoning, it.usage) for it in clerk.trace().steps[:2]] == [("Why.", usage), ("", None)]


def test_with_screenshots_alone_the_oracles_points_pass_and_no_text_of_the_page_is_told(agent, play):
    task = "l1.filter.incident"
    oracle, clerk = play(task, observe="full").solve(coordinates=True), agent(task, observe="screenshot")
    assert clerk.call("snapshot").failed
    assert clerk.call("wait_for", text="Incidents").failed
    assert "x and y go together" in clerk.call("mouse_wheel", x=5, deltaY=100).text
    *answers, _ = (call(clerk.episode, *as_call(action)) for action in oracle.actions)
    assert {Image.open(io.BytesIO(answer.png)).size for answer in answers} == {(1280, 720)}
    assert [answer.text for answer in answers if answer.failed or "Snapshot" in answer.text] == []
    assert clerk.actions()[3:] == oracle.actions
    assert clerk.trace().result.success
