"""Every kind of control, in every layout and density, as it is worked from a screenshot."""

import re
from importlib.resources import files

import pytest
from PIL import Image

from compbench.domains.service_desk.order_forms import options_of
from compbench.env.pictures import changed_area
from compbench.oracles.browser import forms, lists
from compbench.oracles.browser.axtree import Node
from compbench.oracles.browser.input_methods import ByCoordinates
from compbench.world.changes import changes
from compbench.world.company import companies
from compbench.world.query import where
from compbench.world.selection import select

EVERY_LOOK = ("hollinmere", "fennimark", "brackenholt", "dunmarrow")
POINTING = {"mouse_click", "scroll_at", "keyboard_insert_text"}


class Page:
    """An episode at a page, with the place of each thing on its screen."""

    def __init__(self, played, path):
        self.played = played
        self.do(f"goto('{path}')")

    def do(self, *actions):
        for action in actions:
            self.seen = self.played.step(action)
            assert not self.seen["last_action_error"]
        self.screen = Node.of(self.seen["axtree_object"])
        return self

    def box(self, role, name=None):
        return self.seen["extra_element_properties"][self.screen.one(role, name).bid]["bbox"]

    def middle(self, role, name=None):
        left, top, width, height = self.box(role, name)
        return f"{left + width / 2}, {top + height / 2}"

    def turn_to(self, field):
        """Open the tab of the incident's form that holds a field, and give the company's label for it."""
        incident = self.played.session.world.tables["incident"]
        if tab := incident.tab_of(field):
            self.do(f"click('{self.screen.one('tab', tab).bid}')")
        return incident[field].label

    def click(self, role, name=None):
        """By coordinates, unless the page is only read as text."""
        if "extra_element_properties" not in self.seen:
            return self.do(f"click('{self.screen.one(role, name).bid}')")
        return self.do(f"mouse_click({self.middle(role, name)})")

    def press(self, *keys):
        return self.do(*(f"keyboard_press({key!r})" for key in keys))

    def state(self, label):
        """A drop-down's value, and whether a list is open."""
        return self.screen.one("combobox", label).value, bool(self.screen.maybe("listbox", "Options"))

    def row(self, name):
        return self.screen.one("listbox", "Options").one("option", name)

    def row_middle(self, name):
        left, top, width, height = self.seen["extra_element_properties"][self.row(name).bid]["bbox"]
        return left + width / 2, top + height / 2


@pytest.fixture
def page_in(play_in):
    def start(company, path, height=720, observe="full"):
        return Page(play_in(company, observe=observe, viewport={"width": 1280, "height": height}), path)

    return start


def test_the_companies_here_have_every_layout_and_density():
    def kinds(keys):
        looks = [companies()[key].look for key in keys]
        return {(look.navigation, look.framed) for look in looks}, {look.density for look in looks}

    assert kinds(EVERY_LOOK) == kinds(companies())


@pytest.mark.parametrize("company", EVERY_LOOK)
def test_the_menu_and_a_form_take_the_mouse(play_in, company):
    """A suggestion, a drop-down, a tab, a text area and a checkbox."""
    played = play_in(company, observe="full")
    world, incident = played.session.world, played.session.world.tables["incident"]
    flag = next(name for name, field in incident.fields.items() if field.kind == "boolean" and field.editable)
    values = {"caller": world.directory("user").names[5], "summary": "Pointed at", "category": "Software"}
    values |= {flag: "Yes", "resolution_notes": "None"}
    forms.create(played.clerk(ByCoordinates), incident, values)
    (created,) = changes(world, played.instance.world)
    assert created.after.items() >= values.items()
    assert {action.partition("(")[0] for action in played.actions} <= POINTING


@pytest.mark.parametrize("company", ["calderhythe", "brackenholt"], ids=["roomy", "compact and framed"])
def test_a_list_a_dialog_and_an_item_take_the_mouse(play_in, company):
    played = play_in(company, observe="full")
    world, clerk = played.session.world, played.clerk(ByCoordinates)

    # The condition builder, a row's checkbox, and the drop-downs of a dialog.
    number = select(world, where("incident", state="New", impact="3 - Low"), limit=1)[0]["number"]
    lists.show(clerk, where("incident", number=number))
    clerk.enter(f"Select {number}", "Yes")
    clerk.press("Update selected")
    clerk.enter("Field to update", world.tables["incident"]["impact"].label)
    clerk.enter("New value", "1 - High")
    clerk.press("Update")
    (updated,) = changes(world, played.instance.world)
    assert (updated.name, updated.after["impact"]) == (number, "1 - High")

    # An item's radio buttons and drop-downs.
    item = select(world, where("catalog_item", order_form="Laptop", availability="Available"))[0]
    options = {each.radio: each.field for each in options_of(world.company, "Laptop") if each.field.choices}
    clerk.player.act("goto", f"/catalog/{item['id']}")
    for field in options.values():
        clerk.enter(field.label, field.choices[-1])
    clerk.press("Add to cart")
    (line,) = played.session.kept["cart"]
    assert len(options) == 2
    assert all(f"{field.label}: {field.choices[-1]}" in line.options for field in options.values())
    assert {action.partition("(")[0] for action in played.actions} <= POINTING | {"goto"}


def test_no_page_has_anything_else_that_the_browser_draws_outside_it():
    """Pickers, lists of completions, tooltips, bubbles and prompts are in no screenshot."""
    outside = re.compile(
        r"""type\W+(date|datetime-local|month|week|time|color|file)["']|datalist"""
        r"""|<(?!iframe)\w+ [^>]*\btitle=|<svg(?:(?!</svg>).)*<title"""
        r"""|\b(alert|confirm|prompt|reportValidity|showPicker)\(""",
        re.DOTALL,
    )
    app = files("compbench.app")
    for file in [*(app / "templates").iterdir(), *(app / "static").iterdir()]:
        source = file.read_text()
        assert not outside.search(source), file.name
        for tag, fields in re.findall(r"(?s)(<form[^>]*>)(.*?)</form>", source):
            if re.search(r"\b(control|fields|caller)\(|required", fields):
                assert "novalidate" in tag, file.name
                assert 'autocomplete="off"' in tag, file.name


def test_the_open_list_is_in_the_screenshot_and_takes_a_click(page_in, layout):
    page = page_in(layout, "/incident/new")
    label = page.turn_to("category")
    closed = Image.fromarray(page.seen["screenshot"])
    x, y = page.click("combobox", label).row_middle("Hardware")
    left, top, right, bottom = changed_area(closed, Image.fromarray(page.seen["screenshot"]))
    assert left < x < right
    assert top < y < bottom
    assert page.do(f"mouse_click({x}, {y})").state(label) == ("Hardware", False)
    # A second click on the select, and a click on the masthead, close it and choose nothing.
    assert page.click("combobox", label).click("combobox", label).state(label)[1] is False
    page.click("combobox", label).do("mouse_click(500, 10)")
    assert page.state(label) == ("Hardware", False)


@pytest.mark.parametrize("company", ["alderway", "dunmarrow"])
def test_a_long_list_scrolls_by_the_wheel_and_by_its_scrollbar(page_in, company):
    page = page_in(company, "/incident", height=500).click("button", "Filter and sort")
    *_, last = page.screen.one("combobox", "Condition 1 field").all("option")
    left, top, width, height = page.click("combobox", "Condition 1 field").box("listbox", "Options")
    bar, bottom = left + width - 8, top + height
    assert bottom <= 500 < page.row_middle(last.name)[1]
    for scroll in (
        "scroll(0, 2000)",
        f"scroll_at({left + 20}, {top + 50}, 0, 2000)",
        f"mouse_drag_and_drop({bar}, {top + 40}, {bar}, {bottom - 5})",
    ):
        assert page.do(scroll).row_middle(last.name)[1] < bottom, scroll
        assert page.do("scroll(0, -2000)").row_middle(last.name)[1] > bottom, scroll
    page.do("scroll(0, 2000)", "scroll(0, 2000)").do(f"mouse_click{page.row_middle(last.name)}")
    assert page.state("Condition 1 field") == (last.name, False)
    assert page.screen.maybe("combobox", "Condition 1 operator")


def test_a_list_opens_upwards_at_the_foot_of_the_window_and_closes_when_the_page_scrolls(page_in):
    page = page_in("alderway", "/incident/new", height=300).click("combobox", "Category")
    _, top, _, height = page.box("listbox", "Options")
    assert 0 <= top < top + height <= page.box("combobox", "Category")[1] + 1
    assert page.do("scroll_at(1000, 100, 0, 50)").state("Category") == ("(none)", False)


def test_a_list_takes_the_keyboard(page_in):
    page = page_in("dunmarrow", "/incident/new", observe="text")
    label = page.turn_to("category")
    page.click("combobox", label)
    for keys, state in (
        (["Down", "Down"], ("Database", True)),
        (["Escape"], ("(none)", False)),
        (["space", "End", "Up", "Return"], ("Network", False)),
        (["Up"], ("Hardware", False)),
        (["alt+Down", "e", "Tab"], ("Email", False)),
    ):
        assert page.press(*keys).state(label) == state, keys
    label = page.turn_to("state")
    for typing, state in (("keyboard_type", "In progress"), ("keyboard_insert_text", "On hold")):
        page.click("combobox", label).do(f"{typing}({state.upper()!r})").press("Enter")
        assert page.state(label) == (state, False)
    reason = page.turn_to("hold_reason")
    assert page.screen.maybe("combobox", reason)


def test_escape_closes_a_list_before_its_dialog(page_in):
    page = page_in("alderway", "/incident", observe="text")
    page.click("checkbox", "Select all").click("button", "Update selected")
    assert page.click("combobox", "Field to update").press("Escape").state("Field to update")[1] is False
    assert not page.press("Escape").screen.maybe("dialog")


def test_select_option_closes_an_open_list_before_the_page_answers_the_choice(page_in):
    page = page_in("alderway", "/incident", observe="text")
    page.click("checkbox", "Select all").click("button", "Update selected")
    field = page.screen.one("combobox", "Field to update").bid
    page.do(
        f"select_option('{field}', 'Impact')", f"click('{field}')", f"select_option('{field}', 'Category')"
    )
    assert [each.value for each in page.screen.one("dialog").all("combobox")] == ["Category", "(none)"]
    assert (
        page.click("combobox", "New value").do(f"select_option('{field}', 'Impact')").state("New value")[1]
        is False
    )


def test_what_an_open_list_covers_is_refused_by_bid(page_in):
    page = page_in("alderway", "/incident/new", observe="text").click("combobox", "Category")
    seen = page.played.step(f"click('{page.screen.one('combobox', 'Urgency').bid}')")
    assert "covered by an open list" in seen["last_action_error"]


def test_a_list_is_also_worked_by_bid(page_in, layout):
    page = page_in(layout, "/incident/new", height=300, observe="text")
    label = page.turn_to("category")
    category = page.screen.one("combobox", label)
    opening, option = f"click('{category.bid}')", f"click('{category.one('option', 'Email').bid}')"
    assert "Use select_option" in page.played.step(option)["last_action_error"]
    assert page.do(opening, option).state(label) == ("Email", False)
    assert page.do(opening).do(f"click('{page.row('Software').bid}')").state(label)[0] == "Software"
    page.do(opening, f"select_option('{category.bid}', 'Access')")
    assert page.state(label) == ("Access", False)


def test_the_page_scrolls_by_its_scrollbar_and_by_keys(page_in, layout):
    page = page_in(layout, "/incident", height=400)
    start = page.box("heading")[1]
    for scroll in (
        "mouse_drag_and_drop(1272, 150, 1272, 300)",
        "mouse_click(1272, 370)",
        "keyboard_press('Page_Down')",
    ):
        assert page.do(scroll).box("heading")[1] < start - 100, scroll
        assert page.press("Home").box("heading")[1] == start, scroll


def test_the_user_menu_and_links_in_new_tabs_take_the_mouse(page_in, layout):
    page = page_in(layout, "/incident?q=zzzz")
    page.do(f"mouse_click({page.middle('link', 'New')}, 'middle')")
    assert page.seen["open_pages_urls"] == ("http://app.test/incident?q=zzzz", "http://app.test/incident/new")
    *_, user = page.screen.one("banner").all("button")
    assert (
        page.click("button", user.name).click("link", "Impersonate user").seen["url"].endswith("/impersonate")
    )
    assert page.press("F5", "alt+Left").seen["url"] == "http://app.test/incident/new"
