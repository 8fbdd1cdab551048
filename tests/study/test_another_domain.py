"""A person's work on a task of examples/fleet, whose world has no service desk."""

from contextlib import closing
from importlib import import_module
from importlib.metadata import EntryPoint, EntryPoints
from pathlib import Path

import httpx
import pytest

from compbench.env.episode import ServedEpisode
from compbench.play.pages import published
from compbench.play.person import attempt
from compbench.study.training import tutorial_stages
from compbench.task.registry import tasks
from compbench.view.pages import viewer
from compbench.world import installed

FLEET = "l2.fleet.small"
LABELLED = "new record in Bookings"


@pytest.fixture
def fleet(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples/fleet")
    entry = EntryPoint("fleet", "compbench_fleet.domain:DOMAIN", "compbench.domains")
    known = installed.entry_points(group=entry.group)
    monkeypatch.setattr(installed, "entry_points", lambda group: EntryPoints([*known, entry]))
    (task,) = (task for task in import_module("compbench_fleet").TASKS if task.id == FLEET)
    monkeypatch.setitem(tasks(), FLEET, task)
    return task


def test_a_study_of_it_is_served_and_is_viewed_with_and_without_its_package(fleet, new_study, served):
    study = new_study(FLEET, participants=1)
    one = served(study)[0].reach(3)
    assert "Miles since service" in one.open(3, "/van").text
    assert one.seat.code in one.post("/3/end", kind="done").text
    served(None)
    with published(viewer([study.run])) as url:
        verdict = f"{url}1/{FLEET}/0-0/verdict"
        assert LABELLED in one_page(verdict)
        del tasks()[FLEET]
        assert ["Not passed" in (page := one_page(verdict)), LABELLED in page] == [True, False]


def test_it_is_played_and_the_tutorial_can_be_done_in_its_world(fleet):
    with closing(ServedEpisode(fleet, 0)) as episode, published(attempt(episode)[0]) as url:
        for path in ("/user", "/user/1", "/ticket/1", "/article/1", "/report/1"):
            episode.session.see(path)
        assert list(tutorial_stages(episode).values()) == [True, False, True, False, True, True, True]
        assert LABELLED in httpx.post(url, data={"kind": "done"}, trust_env=False).text


def one_page(url):
    return httpx.get(url, trust_env=False).raise_for_status().text
