import pytest

from compbench.oracles.player import Stuck
from compbench.world.changes import changes
from compbench.world.query import Query, where
from compbench.world.selection import select

TASK = "l1.knowledge.fact"


def test_a_wrong_mark_and_a_wrong_note_are_taken_back_in_the_browser(play, seed_in):
    played = play(TASK, seed_in(TASK, "brackenholt"), max_steps=30)
    clerk, world = played.clerk(), played.session.world
    noted = next(note["record"] for note in select(world, Query("note")) if note["table"] == "problem")
    other = next(row for row in select(world, where("problem", state="Open")) if row["id"] != noted)
    clerk.player.act("goto", f"/problem/{noted}")
    clerk.enter("Work note", "Meant for another.")
    clerk.press("Save")
    assert "Meant for another." in clerk.main.text
    clerk.press("Mark as duplicate")
    clerk.enter("Original record", world.get("problem", noted)["number"])
    with pytest.raises(Stuck, match="Name another record"):
        clerk.press("Yes, mark as duplicate")
    clerk.enter("Original record", other["number"])
    clerk.press("Yes, mark as duplicate")
    _, marking = changes(world, played.instance.world)
    assert marking.after == {"state": "Closed", "duplicate_of": other["number"]}
    assert [bool(note.maybe("button")) for note in clerk.main.all("article")] == [True, False]
    for button in ("Delete note", "Yes, delete the note", "Unmark as duplicate", "Yes, unmark as duplicate"):
        clerk.press(button)
    assert changes(world, played.instance.world) == []
