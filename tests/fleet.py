"""Outside domains for this process: examples/fleet, and an action with every kind of argument."""

from dataclasses import replace
from pathlib import Path

import pytest

import compbench.authoring as cb
from compbench.task.registry import tasks

ARGUMENTS = [
    cb.text("title", mandatory=True),
    cb.paragraph("description"),
    cb.choice("result", ("Passed", "Failed"), mandatory=True),
    cb.choice("depth", ("Brief", "Full"), default="Brief", label="Thoroughness"),
    cb.boolean("copy"),
    cb.day("due"),
    cb.moment("began"),
    cb.money("fee", default=4500),
    cb.integer("miles", mandatory=True),
    cb.integer("faults"),
    cb.reference("inspector", "user", mandatory=True),
    cb.reference("depot", "location"),
]
INSPECT = cb.Action(
    "inspect_2",
    cb.where("van"),
    lambda records, van, **arguments: cb.Record("van", van.name, arguments),
    "Inspect a van.",
    done="inspected",
    arguments=ARGUMENTS,
    subject="van",
)
INSPECTIONS = cb.Domain("Inspections", [], actions=[INSPECT])

ENTRY_POINTS = f"""\
[compbench.domains]
fleet = compbench_fleet.domain:DOMAIN
inspections = {__name__}:INSPECTIONS
"""


@pytest.fixture
def fleet(tmp_path_factory, monkeypatch):
    """The id of a task with both domains."""
    site = tmp_path_factory.mktemp("site")
    (about := site / "fleet-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: fleet\nVersion: 1\n")
    (about / "entry_points.txt").write_text(ENTRY_POINTS)
    for folder in (site, Path(__file__).parent.parent / "examples/fleet"):
        monkeypatch.syspath_prepend(folder)
    from compbench_fleet import TASKS

    task = replace(next(it for it in TASKS if it.id == "l2.fleet.small"), domains=("fleet", "inspections"))
    monkeypatch.setitem(tasks(), task.id, task)
    return task.id
