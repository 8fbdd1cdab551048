import pytest

from compbench.env.actions import ActionError
from compbench.env.browser import ORIGIN
from compbench.env.browser.keys import MAC, combination

COMMAND = "Meta" if MAC else "Control"
SPELLINGS = {
    "Enter": "Return RETURN ENTER enter KP_Enter NumpadEnter",
    "Escape": "Esc ESC escape",
    "Backspace": "BackSpace BACKSPACE back_space",
    "Delete": "Del DELETE KP_Delete",
    "PageDown": "Page_Down PAGEDOWN pgdn Next page-down",
    "ArrowUp": "Up UP ARROWUP arrow_up KP_Up",
    "F5": "f5",
    " ": "space SPACE Spacebar",
    "7": "7 Digit7 KP_7 Numpad7",
    "+": "+ plus KP_Add",
    "-": "- minus Minus",
    "?": "question",
    "~": "asciitilde",
    "A": "A",
    "é": "é",
    "Shift,Tab": "shift+tab SHIFT+TAB Shift_L+Tab shift-tab",
    "Control,a": "ctrl+a CTRL+a Control_R+a ctrlleft+KeyA ctrl-a",
    "Control,-": "ctrl+- ctrl--",
    "Alt,ArrowLeft": "alt+Left option+left",
    f"{COMMAND},c": "cmd+c super+c Super_L+c META+c win+c ControlOrMeta+c",
}


@pytest.mark.parametrize("keys", SPELLINGS)
def test_a_key_has_every_name_that_models_give_it(keys):
    for spelling in SPELLINGS[keys].split():
        assert [key.name for key in combination(spelling)] == keys.split(","), spelling


def test_every_spelling_of_select_all_selects_all(visit):
    page = visit("/form").do("focus({Name})")
    for number, keys in enumerate(["ctrl+a", "ctrl+A", "CTRL+A", "Ctrl + A", "cmd+a", "Meta+a", "super+a"]):
        assert page.do(f"keyboard_press('{keys}')", f"keyboard_type('{number}')").value("Name") == str(number)
    page.do(
        "keyboard_down('CTRL')", "keyboard_press('A')", "keyboard_up('ctrl')", "keyboard_press('BackSpace')"
    )
    assert page.value("Name") == ""


def test_keys_type_what_they_would_on_a_keyboard(visit):
    page = visit("/form").do("press({Notes}, 'shift+a')", "keyboard_press('é')", "keyboard_press('KP_1')")
    page.do(r"keyboard_type('\r\n\ud83d\ude00\t42')")
    assert (page.value("Notes"), page.value("Count")) == ("Aé1\n😀", 42)
    assert "count: 42" in page.do("press({Count}, 'Return')").text


def test_shortcuts_go_through_history_and_reload(visit):
    page = visit("/form").do("goto('/echo')", "keyboard_press('alt+Left')")
    assert page.url == f"{ORIGIN}/form"
    page.do("press({Name}, 'Alt+ArrowRight')")
    for keys in ("F5", "ctrl+r", "CMD+SHIFT+R"):
        assert page.do("fill({Search}, 'typed')", f"keyboard_press('{keys}')").value("Search") == ""
    assert page.url == f"{ORIGIN}/echo"


def test_shortcuts_open_switch_and_close_tabs(visit):
    page = visit("/form")
    for keys, active, count in [
        ("ctrl+t", 1, 2),
        ("CTRL+T", 2, 3),
        ("ctrl+Tab", 0, 3),
        ("ctrl+shift+Tab", 2, 3),
        ("ctrl+2", 1, 3),
        ("ctrl+9", 2, 3),
        ("cmd+w", 1, 2),
    ]:
        seen = page.do(f"keyboard_press('{keys}')").observation
        assert (seen["active_page_index"][0], len(seen["open_pages_urls"])) == (active, count), keys


def test_a_key_that_is_let_go_in_one_tab_is_let_go_in_all(visit):
    page = visit("/echo").do("keyboard_down('ctrl')", "keyboard_press('t')")
    with pytest.raises(ActionError, match="Control is held down"):
        page.do("scroll(0, 100)")
    assert page.do("keyboard_up('ctrl')", "tab_focus(0)", "keyboard_type('hi')").value("Search") == "hi"
