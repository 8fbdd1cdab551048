import pytest

from compbench.env.browser import ORIGIN


@pytest.mark.parametrize(
    ("action", "shown"),
    [
        ("click({Slow link})", "from: link"),
        ("press({Slow link}, 'Enter')", "from: link"),
        ("click({Scripted})", "from: script"),
        ("goto('/echo?delay=0.2&from=goto')", "from: goto"),
        ("click({Broken link})", "No such page"),
        ("goto('/absent')", "No such page"),
        ("click({No content})", "Probe"),
        ("click({To the end})", "Scrolled to"),
        ("scroll(0, 300)", "Scrolled to 300"),
        ("keyboard_press('End')", "Scrolled to"),
    ],
)
def test_the_observation_shows_where_an_action_led(action, shown, visit):
    assert shown in visit("/widgets").do(action).text


@pytest.mark.parametrize("action", ["click({Save})", "press({Name}, 'Enter')"])
def test_a_slow_form_is_followed_through_its_redirect(action, visit):
    page = visit("/form?slow=0.2").do(action)
    assert "name: Ada" in page.text
    assert page.observation["focused_element_bid"] == page.node("Search")["browsergym_id"]


@pytest.mark.parametrize("path", ["/form?slow=0.2", "/framed"])
def test_a_slow_autocomplete_list_is_shown(path, visit):
    page = visit(path)
    assert "option 'Ada Lovelace'" in page.do("fill({Caller}, 'Ada')").text
    assert "option 'Bo Lovelace'" in page.do("fill({Caller}, 'Bo', True)").text


def test_a_frame_is_followed_wherever_it_goes(visit):
    page = visit("/framed")
    assert page.node("Save")["browsergym_id"].startswith("a")
    assert "name: Ada" in page.do("click({Save})").text
    assert (page.url, page.observation["open_pages_titles"]) == (
        f"{ORIGIN}/framed?showing=echo",
        ("Framed echo",),
    )
    assert "from: menu" in page.do("click({Records})", "click({Slow page})").text
    assert "Row 19" in page.do("go_back()").text


@pytest.mark.parametrize(
    ("action", "shown"),
    [
        ("click({New tab})", "from: blank"),
        ("click({Slow link}, 'middle')", "from: link"),
        ("click({Slow link}, modifiers=['ControlOrMeta'])", "from: link"),
        ("click({Slow link}, modifiers=['Shift'])", "from: link"),
    ],
)
def test_a_tab_that_a_link_opens_is_loaded_and_active(action, shown, visit):
    page = visit("/widgets", "full").do(action)
    assert page.observation["open_pages_titles"] == ("Widgets", "Echo")
    assert shown in page.text
    assert page.observation["screenshot"].shape == (720, 1280, 3)
