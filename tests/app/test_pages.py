"""The pages, used in the real browser as a clerk would use them."""

import pytest

from compbench.oracles.browser import lists
from compbench.oracles.browser.navigation import open_module
from compbench.oracles.player import Stuck
from compbench.world.changes import changes
from compbench.world.query import Query, Sort, where
from compbench.world.selection import select

TASK = "l1.knowledge.fact"


@pytest.fixture
def played(play, seed_in):
    return play(TASK, seed_in(TASK, "alderway"), max_steps=200)


@pytest.fixture
def clerk(played):
    return played.clerk()


def net(played):
    return changes(played.session.world, played.instance.world)


def column(clerk, index):
    return [
        list(row.all("cell"))[index].name
        for row in list(clerk.main.one("table").all("rowgroup"))[-1].all("row")
    ]


def test_the_menu_filter_finds_modules_by_any_word_of_their_trail(clerk):
    clerk.player.act("fill", clerk.screen.one("searchbox", "Filter menu").bid, "problems clos")
    assert [link.name for link in clerk.screen.one("navigation", "Applications").all("link")] == ["Closed"]


def test_a_header_sorts_up_and_then_down(played, clerk):
    open_module(clerk, "/user")
    clerk.press("User ID")
    assert column(clerk, 2) == sorted(column(clerk, 2))
    clerk.press("User ID")
    assert played.session.lists["user"].order == (Sort("user_id", descending=True),)


def test_paging_shows_every_row_once_with_added_columns(played, clerk):
    query = where("problem", known_error=True, state="Open")
    lists.show(clerk, query)
    read = list(lists.read(clerk, clerk.company.tables["problem"], ["workaround"]))
    rows = select(played.session.world, query)
    assert len(rows) > 20
    assert [(r.name, r["workaround"]) for r in read] == [(r["number"], r["workaround"] or "") for r in rows]


def test_default_columns_can_be_restored(played, clerk):
    open_module(clerk, "/user")
    clerk.press("Columns")
    clerk.enter("Manager", "No")
    clerk.press("Apply")
    assert not clerk.main.maybe("columnheader", "Manager")
    clerk.press("Columns")
    clerk.press("Restore the default columns")
    assert clerk.main.maybe("columnheader", "Manager")


def test_column_search_narrows_a_filter(played, clerk):
    open_module(clerk, "/incident?where=state.is.Resolved")
    clerk.press("Search columns")
    clerk.enter("Search Category", "net")
    clerk.player.act("press", clerk.main.one("textbox", "Search Category").bid, "Enter")
    assert (set(column(clerk, 5)), set(column(clerk, 6))) == ({"Resolved"}, {"Network"})


def test_the_builder_shows_the_filter_in_force_and_keeps_a_mistyped_one(played, clerk):
    open_module(clerk, "/incident?where=state.is.Resolved")
    clerk.press("Filter and sort")
    assert clerk.main.one("combobox", "Condition 1 value").value == "Resolved"
    clerk.press("Add AND condition")
    clerk.enter("Condition 2 field", "Due date")
    clerk.enter("Condition 2 value", "soon")
    with pytest.raises(Stuck, match="Due date: Enter a date"):
        clerk.press("Run")
    assert clerk.main.one("textbox", "Condition 2 value").value == "soon"
    clerk.player.act("click", clerk.main.one("button", "Remove condition 1").bid)
    clerk.enter("Condition 1 operator", "is empty")
    clerk.press("Run")
    assert played.session.lists["incident"] == where("incident", due=None)


def test_going_back_restores_a_lists_filter(played, clerk):
    open_module(clerk, "/incident?where=state.is.Resolved")
    open_module(clerk, "/incident")
    clerk.player.act("go_back")
    assert played.session.lists["incident"] == where("incident", state="Resolved")


def test_selected_rows_are_updated_and_deleted_after_a_confirmation(played, clerk):
    open_module(clerk, "/expense")
    numbers = column(clerk, 1)[:2]
    for number in numbers:
        clerk.enter(f"Select {number}", "Yes")
    clerk.press("Update selected")
    clerk.enter("Field to update", "Cost centre")
    clerk.enter("New value", "CC-NEW")
    clerk.press("Update")
    assert [(c.name, c.after) for c in net(played)] == [
        (number, {"cost_centre": "CC-NEW"}) for number in numbers
    ]
    clerk.enter(f"Select {numbers[0]}", "Yes")
    clerk.press("Delete selected")
    clerk.press("Go back")
    assert numbers[0] in column(clerk, 1)
    clerk.press("Delete selected")
    clerk.press("Yes, delete")
    assert numbers[0] not in column(clerk, 1)


def test_deleting_selected_rows_is_all_or_nothing(episode, client):
    client.post("user/new", data={"first_name": "A", "last_name": "B", "user_id": "unused"})
    refusal = client.post(
        "user/delete", data={"selected": ["A B", episode.session.world.get("user", 1)["name"]]}
    )
    assert refusal.status_code == 409
    assert episode.session.world.named("user", "A B")


def test_a_wrong_value_gets_an_error_on_its_tab_and_keeps_the_rest(played, clerk):
    open_module(clerk, "/incident/new")
    clerk.enter("Caller", played.session.world.directory("user").names[5])
    clerk.enter("Short description", "Kept")
    clerk.player.act("click", clerk.main.one("tab", "Business impact").bid)
    clerk.enter("Due date", "tomorrow")
    clerk.enter("Major incident", "Yes")
    clerk.player.act("click", clerk.main.one("tab", "Details").bid)
    with pytest.raises(Stuck, match="Due date: Enter a date"):
        clerk.press("Submit")
    assert clerk.main.one("textbox", "Due date").value == "tomorrow"
    assert clerk.main.one("textbox", "Due date").has("invalid")
    assert net(played) == []
    clerk.enter("Due date", "2026-04-01")
    clerk.player.act("dblclick", clerk.main.one("button", "Submit").bid)
    (created,) = net(played)
    assert (created.after["summary"], created.after["major"]) == ("Kept", "Yes")


def test_a_conditional_field_appears_when_it_applies(clerk):
    open_module(clerk, "/incident/new")
    assert not clerk.main.maybe("combobox", "Hold reason")
    clerk.enter("State", "On hold")
    assert clerk.main.maybe("combobox", "Hold reason")


def test_suggestions_tell_namesakes_apart_and_work_by_keyboard(played, clerk):
    namesake = next(name for name in played.session.world.directory("user").names.values() if "(" in name)
    open_module(clerk, "/incident/new")
    caller = clerk.main.one("combobox", "Caller").bid
    clerk.player.act("fill", caller, namesake.partition(" (")[0])
    first, second = (option.name.partition(" — ")[0] for option in clerk.main.one("listbox").all("option"))
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        clerk.player.act("press", caller, key)
    assert clerk.main.one("combobox", "Caller").value == second != first
    assert clerk.heading == "New incident"


def test_saving_an_untouched_form_changes_nothing(played, clerk):
    for table in ("incident", "problem", "change", "user", "hardware", "asset", "expense"):
        for row in select(played.session.world, Query(table), limit=3, offset=40):
            clerk.player.act("goto", f"/{table}/{row['id']}")
            clerk.press("Save")
            assert "Saved" in clerk.main.text, table
    assert net(played) == []


def test_a_cart_of_two_items_is_one_request_that_can_be_cancelled(played, clerk):
    for name in ("Company Phone", "Field Tablet", "Workstation"):
        clerk.player.act("goto", f"/catalog/{played.session.world.named('catalog_item', name)['id']}")
        clerk.press("Add to cart")
    clerk.press("Remove Field Tablet")
    clerk.press("Place order")
    clerk.press("Cancel order")
    clerk.press("Yes, cancel order")
    assert [(c.after.get("item"), c.after["state"]) for c in net(played)] == [
        (None, "Cancelled"),
        ("Company Phone", "Cancelled"),
        ("Workstation", "Cancelled"),
    ]


def test_a_protocols_steps_keep_their_numbers(played, clerk):
    (protocol, *_) = select(played.session.world, Query("article", search="rebalancing"))
    clerk.player.act("goto", f"/article/{protocol['id']}")
    assert [marker.name for marker in clerk.main.all("ListMarker")][:3] == ["1.", "2.", "3."]
