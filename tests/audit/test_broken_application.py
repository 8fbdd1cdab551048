"""Row 20 against applications in which a slip cannot be put right."""

from jinja2 import FunctionLoader

from compbench.app.pages import ROUTES
from compbench.app.rendering import TEMPLATES
from compbench.app.visit import post
from compbench.audit import slips
from compbench.audit.auditor import Plan, audit
from compbench.domains.service_desk import duplicates
from compbench.env.tools import calls
from compbench.task.registry import get_task
from compbench.world.domains import DEFAULT_DOMAINS
from compbench.world.roles import SYSTEM
from compbench.world.world import World

TASK = "l2.warranty.standard"


def test_every_slip_can_be_put_right():
    assert audit(Plan([get_task(TASK)], [0], rows=[20], sample=0)).rows[19].status == "passed"


def test_each_write_with_no_way_back_and_no_warning_is_named(case, failures, monkeypatch):
    def without_the_way_back(name, loader=TEMPLATES.loader):
        source = loader.get_source(TEMPLATES, name)[0]
        return source.replace("Delete note", "").replace("cancelled. This cannot be undone", "cancelled")

    def unmark_but_leave_closed(world, id):
        return world.acting_as(SYSTEM).update("problem", id, {"duplicate_of": ""})

    (delete,) = (
        each["function"]
        for each in calls.declarations(DEFAULT_DOMAINS)
        if each["function"]["name"] == "delete"
    )
    monkeypatch.setitem(delete, "description", "Delete a record.")
    monkeypatch.setattr(TEMPLATES, "loader", FunctionLoader(without_the_way_back))
    monkeypatch.setattr(duplicates, "unmark", unmark_but_leave_closed)
    monkeypatch.setattr(World, "_is_void", lambda *_: False)
    monkeypatch.setattr(slips, "ROUTES", [post("/incident/{id:id}/escalate", print), *ROUTES])
    named = [
        failure.partition(" should be undone")[0] for failure in failures(slips.slips_put_right(case(TASK)))
    ]
    assert "a work note in incident by the pages" in named
    assert [what for what in named if not (what.startswith("a work note") and what.endswith("pages"))] == [
        "a deletion by the tools",
        "a deletion of several records by the tools",
        "a mark as duplicate by the pages",
        "a mark as duplicate by the tools",
        "an order for a new user by the pages",
        "an order for a new user by the tools",
        "a cancellation of an old order by the pages",
        "a slip should be tried at /incident/{id:id}/escalate",
        "a slip should be tried at /note/{id:id}/delete",
    ]
