"""Putting slips right."""

from itertools import pairwise

import pytest

from compbench.domains.service_desk import duplicates, orders
from compbench.world.changes import changes
from compbench.world.query import Query, where
from compbench.world.roles import CLERK, VIEWER
from compbench.world.selection import select
from compbench.world.values import BadValue
from compbench.world.world import Forbidden, Refused

ANA = {"first_name": "Ana", "last_name": "Quillfeather", "user_id": "aquill"}


def order_for_ana(world):
    line = orders.configure(world, world.named("catalog_item", "Workstation"), {})
    return orders.place(world, [line, line], {"requested_for": "aquill"})["id"]


def test_unmarking_restores_the_state_from_before_the_first_mark(world, original):
    one, two, three = select(world, where("problem", state="Fix in progress"), limit=3)
    for wrong in (two, three):
        duplicates.mark(world, one["id"], wrong["number"])
    duplicates.unmark(world, one["id"])
    assert changes(world, original) == []
    with pytest.raises(Refused, match="is not marked"):
        duplicates.unmark(world, one["id"])


@pytest.mark.parametrize(("before", "after"), [("Resolved", "Closed"), ("Open", "Resolved")])
def test_unmarking_keeps_a_state_that_was_set_on_purpose(world, before, after):
    one, two = select(world, where("problem", state="Open"), limit=2)
    world.update("problem", one["id"], {"state": before})
    duplicates.mark(world, one["id"], two["number"])
    world.update("problem", one["id"], {"state": after})
    assert duplicates.unmark(world, one["id"])["state"] == "Resolved"


@pytest.mark.parametrize("length", [2, 3, 4])
def test_duplicates_cannot_go_in_a_circle(world, length):
    ring = select(world, where("problem", state="Open"), limit=length)
    for problem, original in pairwise(ring):
        duplicates.mark(world, problem["id"], original["number"])
    with pytest.raises(BadValue, match=f"{ring[-2]['number']} is a duplicate of this record"):
        duplicates.mark(world, ring[-1]["id"], ring[0]["number"])
    assert world.get("problem", ring[-1]["id"]) == ring[-1]


def test_only_a_note_that_the_player_added_can_be_deleted(world, original):
    old = select(world, Query("note"))[0]
    new = world.annotate(old["table"], old["record"], old["text"])
    with pytest.raises(Forbidden, match="that you have added"):
        world.delete_note(old["id"])
    with pytest.raises(Forbidden):
        world.acting_as(VIEWER).delete_note(new["id"])
    world.delete_note(new["id"])
    assert changes(world, original) == []


def test_a_user_takes_the_orders_with_them_that_the_player_cancelled(world, original):
    user = world.create("user", ANA)
    first, second = order_for_ana(world), order_for_ana(world)
    world.annotate("request", first, "Ordered by mistake.")
    orders.cancel(world, first)
    with pytest.raises(Refused, match="records in Requests and Requested items refer to it"):
        world.delete("user", user["id"])
    assert world.get("request", first)
    orders.cancel(world, second)
    world.delete("user", user["id"])
    assert changes(world, original) == []


def test_an_order_that_was_there_at_the_start_keeps_its_user(world):
    user, request = world.create("user", ANA), order_for_ana(world)
    later = world.copy()
    orders.cancel(later, request)
    with pytest.raises(Refused, match="refer to it"):
        later.delete("user", user["id"])
    later.close()


def test_every_value_that_can_be_overwritten_can_be_typed_back(world):
    for table in (table for table in world.tables.values() if CLERK.may("update", table.name)):
        for row in select(world, Query(table.name)):
            editable = {name: field for name, field in table.fields.items() if field.editable}
            retyped = {name: world.parse(f, world.show(f, row[name])) for name, f in editable.items()}
            assert retyped == {name: row[name] for name in editable}
