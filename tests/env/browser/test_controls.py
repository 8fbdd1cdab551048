import time

import pytest

from compbench.env.actions import ACTION_SET, ActionError, parse
from compbench.env.browser import ORIGIN, controls
from compbench.env.browser.tabs import MAX_TABS


def test_every_action_on_a_page_has_a_control():
    missing = {name for name in ACTION_SET.action_set if not hasattr(controls.Controls, name)}
    assert missing == {"send_msg_to_user", "report_infeasible"}


def test_a_filled_form_reaches_the_server(visit):
    page = visit("/form").do(
        "fill({Name}, 'Grace \"Ñ\" 😀')",
        "fill({Notes}, 'scrap')",
        "clear({Notes})",
        "fill({Count}, '12')",
        "fill({Due}, '2026-03-04')",
        "click({Urgent})",
        "select_option({State}, 'Closed')",
        "select_option({Tags}, ['blue', 'red'])",
        "click({Save})",
    )
    assert page.url == (
        f"{ORIGIN}/echo?delay=0&name=Grace+%22%C3%91%22+%F0%9F%98%80&notes=&count=12&due=2026-03-04"
        "&urgent=on&state=2&tags=red&tags=blue"
    )


def test_an_option_is_also_selected_by_value(visit):
    assert visit("/form").do("select_option({State}, '2')").value("State") == "Closed"


@pytest.mark.parametrize(
    ("action", "events"),
    [
        ("hover({Probe})", "mouseover"),
        ("focus({Probe})", "focus"),
        ("click({Probe})", "mouseover mousedown focus mouseup click"),
        ("click({Probe}, 'middle')", "mouseover mousedown focus mouseup"),
        (
            "click({Probe}, modifiers=['SHIFT'])",
            "shift-mouseover shift-mousedown focus shift-mouseup shift-click keyup=Shift",
        ),
        ("dblclick({Probe})", "mouseover mousedown focus mouseup click mousedown mouseup click dblclick"),
        ("press({Probe}, 'Enter')", "focus keydown=Enter click keyup=Enter"),
        ("press({Probe}, 'Alt++')", "focus keydown=Alt keydown=+ keyup=+ keyup=Alt"),
        ("drag_and_drop({Card}, {Lane})", "dropped=card"),
        ("click({Confirm})", "confirmed=false"),
        ("click({Far})", "far"),
    ],
)
def test_element_actions_fire_trusted_events(action, events, visit):
    assert f"'Events: {events}'" in visit("/widgets").do(action).text


def test_mouse_actions_land_on_their_coordinates(visit):
    page = visit("/widgets", "full")

    def middle(name):
        x, y, width, height = page.observation["extra_element_properties"][page.node(name)["browsergym_id"]][
            "bbox"
        ]
        return f"{int(x + width / 2)}, {int(y + height / 2)}"

    probe = middle("Probe")
    page.do(f"mouse_move({probe})", f"mouse_down({probe})", f"mouse_up({probe})")
    assert "'Events: mouseover mousedown focus mouseup click'" in page.text
    assert "click mousedown mouseup click'" in page.do(f"mouse_click({probe})").text
    assert "dblclick'" in page.do(f"mouse_dblclick({probe})").text
    assert "dropped=card" in page.do(f"mouse_drag_and_drop({middle('Card')}, {middle('Lane')})").text
    assert "pane=40" in page.do(f"scroll_at({middle('Pane')}.5, 0.0, +40)").text


def test_the_keyboard_types_edits_and_holds_keys(visit):
    page = visit("/widgets").do("focus({Title})", "keyboard_type('Né 1!')", "keyboard_insert_text('?')")
    assert page.value("Title") == "Né 1!?"
    page.do("keyboard_press('Backspace')", "keyboard_down('Shift')", "keyboard_press('KeyA')")
    assert page.do("keyboard_up('Shift')", "keyboard_press('KeyA')").value("Title") == "Né 1!Aa"
    page.do(
        "press({Title}, 'ControlOrMeta+a')", "keyboard_press('ControlOrMeta+x')", "fill({Editor}, 'Re: ')"
    )
    page.do("keyboard_press('ControlOrMeta+v')")
    assert (page.value("Title"), page.value("Editor").split()) == ("", ["Re:", "Né", "1!Aa"])


def test_the_longest_typing_finishes(visit):
    text = "a" * controls.MAX_KEYSTROKES
    assert visit("/echo").do(f"keyboard_type('{text}')").value("Search") == text


def test_typing_may_outlast_its_page(visit):
    assert "name: Ada" in visit("/form").do("click({Count})", f"keyboard_type('1\\n{'2' * 100}')").text


def test_an_open_dropdown_does_not_block_the_next_action(visit):
    page = visit("/form", "full").do("click({State})", "select_option({State}, 'Closed')", "click({Save})")
    assert "state: 2" in page.text


def test_bids_work_in_screenshot_mode(visit, open_window):
    action = visit("/list").spell_out("click({Row 3})")
    window = open_window("/list")
    window.observe("screenshot")
    window.act(parse(action))
    assert window.observe("screenshot")["url"] == f"{ORIGIN}/form?row=3"


def test_history_begins_at_the_first_page(visit):
    page = visit("/echo")
    assert page.do("go_back()").url == f"{ORIGIN}/echo"
    assert page.do("goto('form')", "goto('http://app.test/echo?a=1')", "go_back()").url == f"{ORIGIN}/form"
    assert page.do("go_forward()", "go_forward()").url == f"{ORIGIN}/echo?a=1"


def test_tabs_open_switch_and_close(visit):
    page = visit("/form").do("new_tab()")
    assert page.observation["open_pages_urls"] == (f"{ORIGIN}/form", "about:blank")
    page.do("goto('/echo')", "tab_focus(0)")
    assert page.observation["open_pages_titles"] == ("Record", "Echo")
    assert page.observation["active_page_index"].tolist() == [0]
    assert page.do("tab_close()").url == f"{ORIGIN}/echo"
    assert page.do("tab_close()").observation["open_pages_urls"] == ("about:blank",)


def test_a_page_may_close_its_own_tab(visit):
    assert visit("/widgets").do("click({Close tab})").observation["open_pages_urls"] == ("about:blank",)


def test_tabs_are_capped(visit):
    page = visit("/widgets").do(*["new_tab()"] * (MAX_TABS - 1), "tab_focus(0)")
    for action in ("new_tab()", "click({New tab})"):
        with pytest.raises(ActionError, match="At most 10 tabs"):
            page.do(action)
        assert len(page.observation["open_pages_urls"]) == MAX_TABS
        assert page.url == f"{ORIGIN}/widgets"


def test_noop_waits_no_longer_than_its_cap(visit, monkeypatch):
    monkeypatch.setattr(controls, "MAX_WAIT_MS", 100)
    page, start = visit("/echo"), time.monotonic()
    page.do("noop(-1)", "noop(1000000)")
    assert time.monotonic() - start >= 0.1
