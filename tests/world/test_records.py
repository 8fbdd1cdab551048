from contextlib import closing

import pytest

from compbench.world.changes import changes
from compbench.world.query import Query, where
from compbench.world.roles import VIEWER
from compbench.world.selection import select
from compbench.world.world import Forbidden, Invalid, Refused

ANA = {"first_name": "Ana", "last_name": "Quillfeather", "user_id": "aquill"}


def incident(world, **texts):
    return world.create("incident", {"caller": world.directory("user").names[2], "summary": "Smoke", **texts})


def test_a_copy_is_private(world, original):
    world.create("user", ANA)
    assert select(world, where("user", user_id="aquill"))
    assert not select(original, where("user", user_id="aquill"))
    assert not select(original.copy(), where("user", user_id="aquill"))


def test_priority_follows_from_impact_and_urgency(world):
    row = incident(world, impact="1 - high", urgency="2 - Medium")
    assert row["priority"] == "2 - High"
    assert world.update("incident", row["id"], {"urgency": "1 - High"})["priority"] == "1 - Critical"


@pytest.mark.parametrize(
    ("texts", "field", "complaint"),
    [
        ({"summary": "  "}, "summary", "mandatory"),
        ({"summary": "x" * 201}, "summary", "at most 200"),
        ({"summary": "a\0b"}, "summary", "Control"),
        ({"state": "On hold"}, "hold_reason", "mandatory"),
        ({"state": "Lost"}, "state", "Choose one of"),
        ({"due": "03/04/2026"}, "due", "YYYY-MM-DD"),
        ({"due": "2026-02-30"}, "due", "YYYY-MM-DD"),
        ({"estimated_loss": "1.234,50"}, "estimated_loss", "in dollars"),
        ({"people_affected": "9" * 30}, "people_affected", "whole number"),
        ({"caller": "Nobody Atall"}, "caller", "No user"),
        ({"priority": "1 - Critical"}, "priority", "read-only"),
        ({"colour": "Red"}, "colour", "no such field"),
    ],
)
def test_a_bad_value_is_refused_at_its_field_and_changes_nothing(world, original, texts, field, complaint):
    with pytest.raises(Invalid) as refusal:
        incident(world, **texts)
    assert list(refusal.value.complaints) == [field]
    assert complaint in refusal.value.complaints[field]
    assert changes(world, original) == []


def test_a_conditional_field_empties_when_it_no_longer_applies(world):
    row = incident(world, state="On hold", hold_reason="Awaiting vendor")
    assert world.update("incident", row["id"], {"state": "New"})["hold_reason"] is None


def test_a_unique_field_ignores_letter_case(world):
    world.create("user", ANA)
    with pytest.raises(Invalid, match="already has"):
        world.create("user", ANA | {"user_id": "AQUILL"})


def test_namesakes_are_told_apart_by_user_id(world):
    first = world.create("user", ANA)
    assert world.name("user", first) == "Ana Quillfeather"
    second = world.create("user", ANA | {"user_id": "aquill2"})
    assert world.name("user", first) == "Ana Quillfeather (aquill)"
    assert incident(world, caller="ana quillfeather (aquill2)")["caller"] == second["id"]
    with pytest.raises(Invalid, match="2 users are called"):
        incident(world, caller="Ana Quillfeather")


def test_a_role_limits_writes(world):
    with pytest.raises(Forbidden):
        world.update("report", select(world, Query("report"))[0]["id"], {"title": "Mine"})
    with pytest.raises(Forbidden):
        world.acting_as(VIEWER).create("user", ANA)


def test_a_record_that_others_refer_to_cannot_be_deleted(world):
    user = world.create("user", ANA)
    incident(world, caller="aquill")
    with pytest.raises(Refused, match="while records in Incidents refer to it"):
        world.delete("user", user["id"])


def test_writes_that_cancel_out_are_no_change(world, original):
    old = select(world, Query("incident"))[0]
    world.update("incident", old["id"], {"summary": "Other"})
    world.update("incident", old["id"], {"summary": old["summary"]})
    new = incident(world)
    world.annotate("incident", new["id"], "A note goes with its record.")
    world.delete("incident", new["id"])
    assert changes(world, original) == []


def test_a_new_record_never_takes_the_id_of_a_deleted_one(world, original):
    last = select(world, Query("incident"))[0]
    world.delete("incident", last["id"])
    incident(world)
    assert [c.deed for c in changes(world, original) if c.table == "incident"] == ["delete", "insert"]


def test_only_a_note_that_the_player_added_can_be_deleted(world, original):
    old = select(world, Query("note"))[0]
    new = world.annotate(old["table"], old["record"], old["text"])
    with pytest.raises(Forbidden, match="that you have added"):
        world.delete_note(old["id"])
    with pytest.raises(Forbidden):
        world.acting_as(VIEWER).delete_note(new["id"])
    world.delete_note(new["id"])
    assert changes(world, original) == []


def test_every_value_that_can_be_overwritten_can_be_typed_back(world):
    for table in (table for table in world.tables.values() if world.role.may("update", table.name)):
        for row in select(world, Query(table.name)):
            editable = {name: field for name, field in table.fields.items() if field.editable}
            retyped = {name: world.parse(f, world.show(f, row[name])) for name, f in editable.items()}
            assert retyped == {name: row[name] for name in editable}


def test_each_write_says_who_made_it_and_in_what_order(original):
    with closing(original.copy()) as staged:
        user = staged.create("user", ANA)
        staged.for_player().update("user", user["id"], {"title": "Clerk"})
        assert [(entry.id, entry.author.actor) for entry in staged.store.history] == [
            (user["id"], "world"),
            (user["id"], "player"),
        ]
