import pytest

from compbench.env.actions import ActionError
from compbench.env.browser import ORIGIN
from compbench.env.browser.origin import within_origin


def assert_refused(page, refusals):
    before = page.text
    for action, reason in refusals.items():
        with pytest.raises(ActionError, match=reason):
            page.do(action)
        assert page.text == before, action


def test_a_mistake_on_a_form_is_explained_and_changes_nothing(visit):
    refusals = {
        "click('9999')": 'Could not find element with bid "9999"',
        "click('\"] *')": "Could not find",
        "click({Delete})": "is disabled",
        "click({Closed})": "Use select_option",
        "fill({Locked}, 'x')": "is disabled",
        "fill({Number}, 'x')": "is read-only",
        "clear({Urgent})": "does not take text",
        "fill({State}, 'x')": "Use select_option",
        "fill({Count}, 'many')": "takes a number",
        "fill({Due}, '4 March')": "YYYY-MM-DD",
        "select_option({Name}, 'x')": "is not a <select>",
        "select_option({Tags}, ['red', 'pink'])": 'no option "pink"',
        "select_option({State}, 'Void')": "is disabled",
        "press({Name}, 'Crtl+a')": "Unknown key 'Crtl'",
        "click({Urgent}, modifiers=['a'])": "The modifiers are",
        "keyboard_press('')": "Unknown key",
        "keyboard_down('Shift+a')": "Unknown key",
        f"keyboard_type('{'a' * 1001}')": "at most 1,000",
        "tab_focus(1)": "no tab 1",
        "goto('file:///')": "only pages of http://app.test",
    }
    assert_refused(visit("/form"), refusals)


def test_a_point_outside_the_viewport_is_refused_with_the_viewport_s_size(visit):
    actions = [
        "mouse_click(900, 10)",
        "mouse_dblclick(10, 500)",
        "mouse_move(-1, 10)",
        "mouse_down(10, -0.5)",
        "mouse_up(5000, 5000)",
        "mouse_drag_and_drop(200, 80, 200, 1e6)",
        "mouse_drag_and_drop(-5, 80, 200, 80)",
        "scroll_at(10, 720, 0, 300)",
    ]
    page = visit("/widgets", viewport=(900, 500)).do("mouse_click(899.5, 0)")
    assert_refused(
        page, dict.fromkeys(actions, "outside the viewport, which is 900 pixels wide and 500 high")
    )


def test_what_only_the_browser_s_own_window_could_do_is_refused(visit):
    refusals = {
        "keyboard_press('ctrl+l')": "no address bar. Use goto",
        "press({Probe}, 'cmd+F')": "no find bar",
        "keyboard_press('Control++')": "does not zoom",
        "keyboard_press('ctrl+minus')": "does not zoom",
        "keyboard_press('ctrl+s')": "does not save",
        "keyboard_press('ctrl+2')": "needs 2 open tabs",
        "keyboard_down('F12')": "shows only pages",
        "keyboard_press('Caps_Lock')": "no Caps Lock",
        "click({Probe}, 'right')": "no context menu",
        "mouse_click(200, 80, 'right')": "no context menu",
        "mouse_down(200, 80, 'right')": "no context menu",
    }
    assert_refused(visit("/widgets"), refusals)


def test_hidden_and_covered_elements_are_refused(visit):
    page = visit("/widgets")
    hidden = int(page.node("Title")["browsergym_id"]) + 1
    refusals = {
        f"click('{hidden}')": "not visible",
        f"press('{hidden}', 'Enter')": "not visible",
        "click({Covered})": "covered by the <div>",
        "drag_and_drop({Probe}, {Covered})": "covered",
    }
    assert_refused(page, refusals)


def test_a_dialog_shields_the_page_behind_it(visit):
    page = visit("/widgets")
    refusals = {page.spell_out(action): "covered" for action in ("click({Probe})", "fill({Title}, 'x')")}
    assert_refused(page.do("click({Open dialog})"), refusals)


@pytest.mark.parametrize(
    "address",
    [
        "file:///",
        "javascript:alert(1)",
        " JavaScript:alert(1)",
        "java\nscript:alert(1)",
        "view-source:http://app.test/",
        "data:text/html,x",
        "about:blank",
        "https://app.test/",
        "http://app.test:81/",
        "http://app.test.other.test/",
        "http://app.test@other.test/",
        "http://user@app.test/",
        "http://other.test\\@app.test/",
        "/\\other.test",
        "//other.test",
        "http://[",
    ],
)
def test_other_addresses_are_outside_the_origin(address):
    assert within_origin(address) is None


@pytest.mark.parametrize("address", ["/a?b#c", "a?b#c", "HTTP://App.Test:80/a?b#c", "//app.test/a?b#c"])
def test_paths_and_full_addresses_are_within_the_origin(address):
    assert within_origin(address) == f"{ORIGIN}/a?b#c"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "app.test"])
def test_a_link_cannot_reach_even_the_same_server_by_another_address(host, visit, site):
    page = visit(f"/widgets?elsewhere=http://{host}:{site.server_port}/escaped").do("click({Elsewhere})")
    assert "/escaped" not in site.requests
    assert "Probe" not in page.text
    assert "Probe" in page.do("go_back()").text
