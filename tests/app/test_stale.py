"""A form that is sent late or twice does what was seen and meant, or is refused and keeps what was typed."""

from copy import copy

import pytest

from compbench.app.gateway import root_of
from compbench.audit.page_and_tool_clients import FormClient
from compbench.world.changes import changes
from compbench.world.query import Query, where
from compbench.world.selection import select

ANA = {"first_name": "Ana", "last_name": "Quillfeather", "user_id": "aquill"}
TASK = "l1.knowledge.fact"


@pytest.fixture
def tab(episode):
    return lambda path: FormClient(episode.server.url + root_of(episode.key)).open(path)


@pytest.fixture
def world(episode):
    return episode.session.world


@pytest.fixture
def net(episode):
    return lambda: [change.after for change in changes(episode.session.world, episode.instance.world)]


@pytest.fixture
def incident(world):
    return f"/incident/{select(world, where('incident', state='New'))[0]['id']}"


@pytest.fixture
def shop(world, tab):
    def add(*names):
        for name in names:
            tab(f"/catalog/{world.named('catalog_item', name)['id']}").press("Add to cart")

    return add


def in_cart(episode):
    return [line.item for line in episode.session.kept["cart"]]


def test_two_tabs_of_the_browser_keep_each_others_saves(play, seed_in):
    played = play(TASK, seed_in(TASK, "alderway"), max_steps=20)
    clerk, row = played.clerk(), select(played.session.world, Query("incident"))[0]
    clerk.player.act("goto", f"/incident/{row['id']}")
    clerk.player.act("new_tab")
    clerk.player.act("goto", f"/incident/{row['id']}")
    clerk.enter("Description", "Saved first")
    clerk.press("Save")
    clerk.player.act("tab_focus", 0)
    clerk.enter("Short description", "Saved second")
    clerk.press("Save")
    (change,) = changes(played.session.world, played.instance.world)
    assert change.after == {"summary": "Saved second", "description": "Saved first"}


def test_a_field_that_both_tabs_changed_is_saved_only_once_that_is_known(tab, incident, net):
    late = tab(incident)
    tab(incident).press("Save", summary="First", description="Kept")
    late.press("Save", summary="Second", work_note="Typed")
    assert "changed to “First” after you opened the form" in late.alert
    assert net() == [{"summary": "First", "description": "Kept"}]
    late.press("Save")
    assert net()[0] == {"summary": "Second", "description": "Kept"}
    assert net()[1]["text"] == "Typed"


@pytest.mark.parametrize("wrong", [{"due": "soon"}, {"work_note": "x" * 4001}])
def test_a_complaint_does_not_make_a_stale_form_fresh(tab, incident, net, wrong):
    late = tab(incident)
    tab(incident).press("Save", description="Kept")
    assert late.press("Save", summary="Second", **wrong).alert
    late.press("Save", **{name: tab(incident).fields[name] for name in wrong})
    assert net() == [{"summary": "Second", "description": "Kept"}]


def test_a_field_that_another_tab_has_hidden_is_not_dropped_in_silence(tab, incident, net):
    tab(incident).press("Save", state="On hold", hold_reason="Awaiting caller")
    late = tab(incident)
    tab(incident).press("Save", state="Resolved")
    assert "State: This was changed to “Resolved”" in late.press("Save", hold_reason="Awaiting vendor").alert
    late.press("Save")
    assert net() == [{"state": "On hold", "hold_reason": "Awaiting vendor"}]


def test_an_untouched_reference_stays_when_its_name_has_gone_to_someone_else(tab, incident, world):
    first = tab("/user/new").press("Submit", **ANA)
    late = tab(incident).press("Save", caller="aquill")
    first.press("Save", first_name="Anna")
    tab("/user/new").press("Submit", **ANA | {"user_id": "aquill2"})
    assert late.press("Save", summary="Second").fields["caller"] == "Anna Quillfeather"


def test_what_was_typed_outlasts_the_record(tab, incident):
    late = tab(incident)
    tab(incident).press("Delete")
    assert "may have been deleted" in late.press("Save", summary="Second", work_note="Typed").alert
    assert [box.get("value", box.text) for box in late.page.select(".field [name]")] == ["Second", "Typed"]


def test_what_was_typed_can_be_sent_again_after_an_impersonation(episode, tab, incident, net):
    edited, new, user = tab(incident), tab("/user/new"), episode.session.user
    episode.session.impersonate(user + 1)
    assert "may not update" in edited.press("Save", summary="Second").alert
    assert "may not create" in new.press("Submit", **ANA).alert
    episode.session.impersonate(user)
    edited.press("Try again")
    new.press("Try again")
    assert (net()[0], net()[1]["user_id"]) == ({"summary": "Second"}, "aquill")


def test_a_new_record_that_is_sent_twice_is_made_once_unless_that_is_confirmed(tab, net):
    first, again, other = (tab("/problem/new") for _ in range(3))
    first.press("Submit", summary="Smoke")
    assert f"already submitted, as {net()[0]['number']}" in again.press("Submit", summary="Smoke").alert
    other.press("Submit", summary="Fire")
    again.press("Submit")
    assert [made["summary"] for made in net()] == ["Smoke", "Fire", "Smoke"]


def test_a_note_that_is_sent_twice_is_added_once(tab, incident, net):
    form = tab(incident)
    assert [copy(form).press("Save", work_note="Once").alert for _ in range(2)] == ["", ""]
    assert [note["text"] for note in net()] == ["Once"]


@pytest.mark.parametrize("saved", [{"summary": "Still wanted"}, {"work_note": "Still wanted"}])
def test_a_record_that_has_changed_is_not_deleted_unseen(tab, incident, net, saved):
    late = tab(incident)
    tab(incident).press("Save", **saved)
    assert "was not deleted" in late.press("Delete").alert
    assert "Still wanted" in net()[0].values()
    late.press("Delete")
    assert "may have been deleted" in tab(incident).alert


def test_another_tabs_mark_as_duplicate_is_not_replaced_or_removed_unseen(tab, world, net):
    one, two, three = select(world, where("problem", state="Open"), limit=3)
    late = tab(path := f"/problem/{one['id']}")
    marked = copy(late).press("Mark as duplicate", original=two["number"])
    late.press("Mark as duplicate", original=three["number"])
    assert f"Duplicate of is {two['number']}" in late.alert
    assert net()[0]["duplicate_of"] == two["number"]
    assert late.press("Try again").alert  # it has to be unmarked first
    assert net()[0]["duplicate_of"] == two["number"]
    tab(path).press("Unmark as duplicate").press("Mark as duplicate", original=three["number"])
    assert f"Duplicate of is {three['number']}" in marked.press("Unmark as duplicate").alert
    assert net()[0]["duplicate_of"] == three["number"]
    marked.press("Try again")
    assert net() == []


def test_being_named_in_another_records_action_does_not_make_a_form_stale(tab, world, net):
    one, two, three = select(world, where("problem", state="Open"), limit=3)
    late = tab(f"/problem/{two['id']}")
    tab(f"/problem/{one['id']}").press("Mark as duplicate", original=two["number"])
    late.press("Mark as duplicate", original=three["number"])
    assert [change["duplicate_of"] for change in net()] == [two["number"], three["number"]]


def test_remove_takes_out_the_line_that_was_seen(episode, tab, shop):
    shop("Company Phone", "Field Tablet", "Workstation")
    late = tab("/cart")
    tab("/cart").press("Remove Company Phone")
    late.press("Remove Field Tablet", cost_centre="CC-1")
    assert (in_cart(episode), late.fields["cost_centre"]) == (["Workstation"], "CC-1")


@pytest.mark.parametrize("other", ["Company Phone", "Field Tablet"])
def test_remove_that_is_sent_twice_takes_out_one_line(episode, tab, shop, other):
    shop("Company Phone", other)
    late = tab("/cart")
    tab("/cart").press("Remove Company Phone")
    assert "left the cart already" in late.press("Remove Company Phone", cost_centre="CC-1").alert
    assert (in_cart(episode), late.fields["cost_centre"]) == ([other], "CC-1")


def test_an_item_that_is_sent_twice_is_added_once_unless_that_is_confirmed(episode, tab, world):
    form = tab(f"/catalog/{world.named('catalog_item', 'Company Phone')['id']}")
    copy(form).press("Add to cart", quantity="3")
    assert "Add it again to have both" in form.press("Add to cart", quantity="3").alert
    assert len(episode.session.kept["cart"]) == 1
    form.press("Add to cart")
    assert [line.quantity for line in episode.session.kept["cart"]] == [3, 3]


def test_checkout_orders_only_a_cart_that_was_seen(tab, shop, net):
    shop("Company Phone")
    late = tab("/cart")
    shop("Workstation")
    assert "the cart has changed" in late.press("Place order", cost_centre="CC-1").alert
    assert net() == []
    again = copy(late)
    late.press("Place order")
    assert "the cart has changed" in again.press("Place order").alert
    assert again.fields["cost_centre"] == "CC-1"
    assert [(made.get("item"), made["cost_centre"]) for made in net()] == [
        (None, "CC-1"),
        ("Company Phone", "CC-1"),
        ("Workstation", "CC-1"),
    ]


def test_a_user_takes_every_line_of_a_cancelled_order_with_them(tab, shop, world, net):
    user = world.create("user", ANA)
    shop("Workstation", "Company Phone")
    tab("/cart").press("Place order", requested_for="aquill").press("Cancel order")
    assert [made.get("item") for made in net()] == [None, None, "Workstation", "Company Phone"]
    world.delete("user", user["id"])
    assert net() == []


def test_enter_in_a_checkout_field_places_the_order(play, seed_in):
    played = play(TASK, seed_in(TASK, "alderway"), max_steps=20)
    clerk = played.clerk()
    clerk.player.act("goto", f"/catalog/{played.session.world.named('catalog_item', 'Workstation')['id']}")
    clerk.press("Add to cart")
    clerk.player.act("press", clerk.main.one("textbox", "Cost centre").bid, "Enter")
    assert "Ordered as" in clerk.main.text


def test_selected_rows_that_have_changed_are_not_overwritten_unseen(tab, world, net):
    one, two, three = rows = select(world, Query("expense"), limit=3)
    late = tab("/expense")
    tab(f"/expense/{one['id']}").press("Save", cost_centre="CC-1")
    tab(f"/expense/{two['id']}").press("Delete")
    late.press("Update selected", selected=[row["number"] for row in rows], field="cost_centre", value="CC-2")
    assert f"since you opened the list: {one['number']}, {two['number']}." in late.alert
    assert net() == [{"cost_centre": "CC-1"}, {}]
    assert f"{one['number']}, {three['number']} will be updated" in late.alert
    late.press("Try again")
    assert net() == [{"cost_centre": "CC-2"}, {}, {"cost_centre": "CC-2"}]


def test_a_selected_name_that_has_gone_to_someone_else_does_not_delete_them(tab, net):
    first = tab("/user/new").press("Submit", **ANA)
    late = tab("/user")
    first.press("Save", first_name="Anna")
    tab("/user/new").press("Submit", **ANA | {"user_id": "aquill2"})
    assert (
        "Anna Quillfeather will be deleted"
        in late.press("Delete selected", selected="Ana Quillfeather").alert
    )
    late.press("Try again")
    assert [user["user_id"] for user in net()] == ["aquill2"]


def test_a_mistyped_value_for_selected_rows_is_kept_for_correcting(tab, world, net):
    number = select(world, Query("expense"))[0]["number"]
    page = tab("/expense").press("Update selected", selected=number, field="date", value="2026-13-01")
    assert (page.fields["value"], "YYYY-MM-DD" in page.alert) == ("2026-13-01", True)
    page.press("Try again", value="2020-12-01")
    assert net() == [{"date": "2020-12-01"}]


@pytest.mark.parametrize("shown", ["1", "-1", "x", "", "9" * 5000])
def test_a_form_that_was_never_shown_is_refused(tab, incident, net, shown):
    assert "Open the page again" in tab(incident).press("Save", shown=shown, summary="Mine").alert
    assert net() == []
