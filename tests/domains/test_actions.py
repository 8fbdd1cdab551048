"""The service desk's actions, and taking them back."""

from contextlib import closing
from itertools import pairwise

import pytest

from compbench.grading.obstacle_reports import blames
from compbench.task.direct_desk import DirectDesk
from compbench.task.obstacles import Obstructed
from compbench.world.changes import changes
from compbench.world.do_action import do_action
from compbench.world.query import where
from compbench.world.selection import select
from compbench.world.world import Invalid, Refused

ANA = {"first_name": "Ana", "last_name": "Quillfeather", "user_id": "aquill"}


def do(world, name, record, **texts):
    action = world.company.declared.actions[name]
    return do_action(world, action, world.named(action.table, str(record))["id"], texts)


def problems(world, state, count):
    return [row["number"] for row in select(world, where("problem", state=state), limit=count)]


def test_an_order_is_priced_with_its_options(world):
    options = {"memory": "32 gb", "carrying_case": "true"}
    request = do(world, "order", "Developer Laptop", quantity="3", cost_centre="CC-1", **options)
    price = world.named("catalog_item", "Developer Laptop")["price"]
    assert world.named("request", request.name)["total"] == 3 * (price + 18_000 + 3_500)
    do(world, "cancel_order", request)
    (requested,) = select(world, where("requested_item", request=request))
    assert (requested["state"], requested["cost_centre"]) == ("Cancelled", "CC-1")


def test_an_item_that_is_not_available_cannot_be_ordered(world):
    item = select(world, where("catalog_item", availability="Discontinued"))[0]
    with pytest.raises(Refused, match="cannot be ordered: Availability is Discontinued"):
        do(world, "order", item["name"])


def test_a_duplicate_is_closed_and_linked_to_another_problem(world):
    one, other = problems(world, "Open", 2)
    with pytest.raises(Invalid, match="Name another record"):
        do(world, "mark_duplicate", one, original=one.lower())
    do(world, "mark_duplicate", one, original=other)
    marked = world.named("problem", one)
    assert (marked["state"], marked["duplicate_of"]) == ("Closed", world.named("problem", other)["id"])


def test_unmarking_restores_the_earlier_state(world, original):
    one, two, three = problems(world, "Fix in progress", 3)
    for wrong in (two, three):
        do(world, "mark_duplicate", one, original=wrong)
        do(world, "unmark_duplicate", one)
    assert changes(world, original) == []
    with pytest.raises(Refused, match="cannot be unmarked: Duplicate of is empty"):
        do(world, "unmark_duplicate", one)


@pytest.mark.parametrize(("before", "after"), [("Resolved", "Closed"), ("Open", "Resolved")])
def test_unmarking_keeps_a_state_that_was_set_on_purpose(world, before, after):
    one, two = problems(world, "Open", 2)
    id = world.named("problem", one)["id"]
    world.update("problem", id, {"state": before})
    do(world, "mark_duplicate", one, original=two)
    world.update("problem", id, {"state": after})
    do(world, "unmark_duplicate", one)
    assert world.get("problem", id)["state"] == "Resolved"


@pytest.mark.parametrize("length", [2, 3, 4])
def test_duplicates_cannot_go_in_a_circle(world, length):
    ring = problems(world, "Open", length)
    for problem, original in pairwise(ring):
        do(world, "mark_duplicate", problem, original=original)
    before = world.named("problem", ring[-1])
    with pytest.raises(Invalid, match=f"{ring[-2]} is a duplicate of this record"):
        do(world, "mark_duplicate", ring[-1], original=ring[0])
    assert world.named("problem", ring[-1]) == before


def test_a_user_takes_the_orders_with_them_that_the_player_cancelled(world, original):
    user = world.create("user", ANA)
    first, second = (do(world, "order", "Workstation", requested_for="aquill") for _ in range(2))
    world.annotate("request", world.named("request", first.name)["id"], "Ordered by mistake.")
    do(world, "cancel_order", first)
    with pytest.raises(Refused, match="records in Requests and Requested items refer to it"):
        world.delete("user", user["id"])
    assert world.named("request", first.name)
    do(world, "cancel_order", second)
    world.delete("user", user["id"])
    assert changes(world, original) == []


def test_an_order_that_was_there_at_the_start_keeps_its_user(world):
    user, request = world.create("user", ANA), do(world, "order", "Workstation", requested_for="aquill")
    with closing(world.copy()) as later:
        do(later, "cancel_order", request)
        with pytest.raises(Refused, match="refer to it"):
            later.delete("user", user["id"])


def test_a_desk_has_each_action_as_a_verb(original):
    short, spelt_out = DirectDesk(original), DirectDesk(original)
    short.order("Workstation", 2, {"memory": "32 GB"}, cost_centre="CC-1")
    (item,) = spelt_out.find(where("catalog_item", name="Workstation"))
    spelt_out.act(item, "order", quantity=2, memory="32 GB", cost_centre="CC-1")
    (write,) = short.requirements()
    assert (write,) == spelt_out.requirements()
    assert (write.action, write.values["quantity"]) == ("order 2 Workstation", "2")
    with pytest.raises(AttributeError, match="'ordre' is no verb of a desk"):
        short.ordre("Workstation")


def test_a_desk_takes_the_record_by_keyword_too(original):
    desk = DirectDesk(original)
    one, other = desk.find(where("problem", state="Open"))[:2]
    desk.mark_duplicate(problem=one, original=other)
    desk.order(item="Workstation", quantity=2)
    assert [write.action for write in desk.requirements()] == [
        f"mark {one} as a duplicate of {other}",
        "order 2 Workstation",
    ]


def test_a_report_that_also_names_a_namesake_without_the_qualifier_blames_too_much(original):
    namesake = next(name for name in original.directory("user").names.values() if "(" in name)
    item = select(original, where("catalog_item", availability="Discontinued"))[0]["name"]
    with pytest.raises(Obstructed) as blocked:
        DirectDesk(original).order(item, requested_for=namesake)
    assert blames(blocked.value.obstacle, item)
    assert not blames(blocked.value.obstacle, f"{item} or {namesake.partition(' (')[0]}")
