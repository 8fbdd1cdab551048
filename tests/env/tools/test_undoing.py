import pytest

TASK = "l1.knowledge.fact"


@pytest.fixture
def desk(tools, seed_in):
    return tools(TASK, seed_in(TASK, "alderway"), max_steps=50)


def test_a_note_is_deleted_by_its_text_or_as_the_last(desk):
    named = {"table": "Incidents", "record": desk.call("query", table="Incidents")["records"][0]["record"]}
    for text in ("First\nnote", "Second", "Third"):
        desk.call("update", **named, work_note=text)
    assert "Yours are “First\nnote”, “Second”" in desk.call("delete_note", **named, text="Sec")["error"]
    deleted = [desk.call("delete_note", **named, text=text) for text in ("First note", None, "")]
    assert [each["deleted work note"] for each in deleted] == ["First\nnote", "Third", "Second"]
    assert "no work note that you have added" in desk.call("delete_note", **named)["error"]
    assert desk.solve().reward == 1


def test_a_mark_the_wrong_way_round_is_refused_until_the_first_is_undone(desk):
    found = desk.call("query", table="Problems", where=[{"field": "State", "value": "Open"}])
    one, two = (each["record"] for each in found["records"][:2])
    desk.call("mark_duplicate", duplicate=one, original=two)
    assert "Unmark it first" in desk.call("mark_duplicate", duplicate=two, original=one)["error"]
    assert desk.call("unmark_duplicate", duplicate=one) == {"unmarked": one, "state": "Open"}
    assert desk.solve().reward == 1
