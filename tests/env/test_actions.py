import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench.env.actions import ACTION_SET, MAX_CHARACTERS, Action, ActionError, parse


def test_the_set_has_coordinates_and_no_uploads():
    assert {"noop", "click", "report_infeasible", "mouse_click", "keyboard_type"} <= set(
        ACTION_SET.action_set
    )
    assert "upload" not in ACTION_SET.describe()


@pytest.mark.parametrize("name", ACTION_SET.action_set)
def test_every_example_in_the_prompt_parses(name):
    for example in ACTION_SET.action_set[name].examples:
        assert example.startswith(f"{parse(example).name}(")


def test_arguments_get_their_names_and_defaults():
    assert parse("click('4', modifiers=['Shift'])") == Action(
        "click", {"bid": "4", "button": "left", "modifiers": ["Shift"]}
    )
    assert parse("scroll(-5, delta_y=2.5)").arguments == {"delta_x": -5, "delta_y": 2.5}


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("scroll_at(640.0, 360.5, 0.5, 300.0)", [640, 360.5, 0.5, 300]),
        ("scroll(0, +200)", [0, 200]),
        ("mouse_click(064, 100.05, button=None)", [64, 100.05, "left"]),
        ("click('007', modifiers=None)", ["007", "left", []]),
        ("fill('4', '', 1)", ["4", "", True]),
        (f"keyboard_type({json.dumps('Thanks 😀')})", ["Thanks 😀"]),
    ],
)
def test_what_browsergym_takes_is_taken(text, arguments):
    assert ACTION_SET.to_python_code(text)
    assert list(parse(text).arguments.values()) == arguments


def test_whitespace_and_comments_are_skipped():
    assert parse("  # First, go_back()\n\t fill('4', '#1')  # done\n ").arguments["value"] == "#1"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "exactly one action"),
        ("click('4'", "malformed"),
        ("I will click('4') now", "malformed"),
        ("click('4')\nclick('5')", "exactly one action"),
        ("click('4'); noop()", "exactly one action"),
        ("page.click('4')", "exactly one action"),
        ("upload_file('4', 'a.txt')", "no action 'upload_file'"),
        ("click(42)", "Wrong bid: Input should be a valid string"),
        ("click()", "missing a required argument"),
        ("click('4', force=True)", "unexpected keyword"),
        ("click(bid='4', bid='5')", "given twice"),
        ("click('4', 'top')", "Wrong button"),
        ("click('4', modifiers=[1])", "Wrong modifiers"),
        ("click(None)", "Wrong bid"),
        ("scroll_at('640', 360, 0, 300)", "Wrong x"),
        ("fill('4', '\\ude00\\ud83d')", "surrogate"),
        ("tab_focus(True)", "Wrong index"),
        ("click(str(4))", "quoted string"),
        ("click(f'{4}')", "quoted string"),
        ("click(*['4'])", "quoted string"),
        ("click(**{'bid': '4'})", "quoted string"),
        ("noop(1e999)", "between"),
        pytest.param(f"noop(-0x{'f' * 9000})", "between", id="huge"),
        ("fill('4', '\\ud800')", "surrogate"),
        pytest.param("fill('4', '\ud800')", "surrogate", id="raw surrogate"),
        ("fill('4', '\\0')", "NUL"),
        pytest.param("noop()\0", "NUL", id="raw NUL"),
        pytest.param(f"noop({'[' * 5000}{']' * 5000})", "nested", id="brackets"),
        pytest.param(f"noop({'-' * 19000}1)", "nested", id="signs"),
        pytest.param(f"fill('4', '{'a' * MAX_CHARACTERS}')", "at most 20,000", id="long"),
        (None, "not NoneType"),
    ],
)
def test_a_mistake_is_explained(text, reason):
    with pytest.raises(ActionError, match=reason):
        parse(text)


@given(st.text("aé😀 \t\r\n\\'\"#()"))
def test_any_text_survives_as_an_argument(text):
    assert parse(f"send_msg_to_user({text!r})").arguments == {"text": text}


@given(st.text("0123456789e.,-[](){}*='\" x"))
def test_any_arguments_give_an_action_or_an_action_error(arguments):
    with suppress(ActionError):
        assert parse(f"scroll({arguments})").name == "scroll"
