"""A task that is begun and not handed in."""

import json
import shutil
import time
from contextlib import closing
from pathlib import Path

import httpx

from compbench import load_run
from compbench.play.pages import published
from compbench.report.summary import summarise
from compbench.report.tables import sections
from compbench.runs.folder import RunFolder
from compbench.runs.study_format import Event, read_events
from compbench.study.episode import StudyEpisode
from compbench.study.status import statuses
from compbench.view.pages import viewer

MENU = "l1.menu.module"
HOUR = 3600


def score(path):
    return sections(summarise([path]))["Results"][0].rows[0].cells[0].text


def work(person):
    with closing(StudyEpisode(person.seat.tasks[0])) as episode:
        person.open(3, episode.instance.assignment.brief.module.path)


def solve(person):
    work(person)
    person.post("/3/end", kind="done")


def age(study, served_for, down_for):
    """As if the stopped server had gone on for so many seconds, and then been down for so many."""
    for file in (seat.event_log(study.path) for seat in study.plan.seats):
        earlier = [e.model_copy(update={"at": e.at - served_for - down_for}) for e in read_events(file)]
        file.write_bytes(b"".join(map(Event.line, earlier)))
    spans = json.loads((uptime := study.path / "uptime.json").read_text())
    uptime.write_text(json.dumps([[spans[0][0] - served_for - down_for, spans[-1][1] - down_for]]))


def test_people_get_the_agents_time_limit_and_are_told(compbench, new_study, served, tmp_path):
    study = new_study(MENU)
    compbench(
        "run", "--agent", "oracle", "--task", "l1.sort.user", "--mode", "tools", "--out", tmp_path / "run"
    )
    assert study.run.manifest.settings.timeout == RunFolder.open(tmp_path / "run").manifest.settings.timeout
    one = served(study)[0].reach(2)
    assert "Time left" not in one.get().text
    assert "You have 60 minutes for each task" in one.post("/2/end", kind="give-up").text
    assert "Time left" in one.post("/3/begin").text
    compbench("study", "create", tmp_path / "short", "--task", MENU, "--participants", 1, "--timeout", 600)
    assert RunFolder.open(tmp_path / "short").manifest.settings.timeout == 600


def test_one_pass_and_two_who_pressed_start_and_left_is_a_third(compbench, new_study, served):
    study = new_study(MENU, participants=4)  # the last link is spare
    people = [person.reach(3) for person in served(study)[:3]]
    solve(people[0])
    assert score(study.path) == "33.3% to 100.0%"
    assert [(each.under_way, each.abandoned) for each in list(statuses(study))[1:3]] == [(True, 0)] * 2

    served(None)
    assert score(study.path) == "33.3%"
    rows = load_run(study.path).sort_values("participant")
    assert list(zip(rows.status, rows.success, strict=True)) == [
        ("finished", True),
        *[("timeout", False)] * 2,
    ]
    assert [(each.done, each.under_way, each.abandoned) for each in list(statuses(study))[:3]] == [
        (1, False, 0),
        *[(0, False, 1)] * 2,
    ]
    assert "not handed in, which count as failures: 2." in compbench("study", "status", study.path).stdout
    with published(viewer([study.run])) as url:
        assert ">33.3%<" in httpx.get(url, trust_env=False).text
        left = httpx.get(f"{url}1/{MENU}/0-{people[1].seat.tasks[0].repeat}/", trust_env=False).text
        assert "began the task and did not hand it in" in left


def test_a_task_that_outlasts_the_limit_fails_though_its_owner_stays_away(new_study, served, monkeypatch):
    monkeypatch.setattr("compbench.study.server.CLOCK_PERIOD", 0.05)
    served(study := new_study(MENU, participants=1, timeout=0.1))[0].reach(3)
    patience = time.monotonic() + 120
    while not (rows := list(study.run.results())) and time.monotonic() < patience:
        time.sleep(0.05)
    assert [(row.status, row.success, row.ending, row.actions) for row in rows] == [
        ("timeout", False, None, ())
    ]
    assert score(study.path) == "0.0%"


def test_a_late_hand_in_is_not_taken_and_the_study_goes_on(new_study, served):
    study = new_study(MENU, "l1.menu.impersonate", participants=1)
    served(study)[0].reach(3)
    served(None), age(study, served_for=HOUR, down_for=0)
    (one,) = served(study)
    page = one.post("/3/end", kind="done").text
    assert ["Time ran out" in page, "Task 2 of 2" in page] == [True, True]
    assert "Time ran out" in one.client.get(f"{one.link}/3/app/", headers={"Sec-Fetch-Dest": "document"}).text
    assert [(row.status, row.ending) for row in study.run.results()] == [("timeout", None)]
    assert (score(study.path), next(iter(statuses(study))).abandoned) == ("0.0% to 50.0%", 1)


def test_time_that_the_server_was_down_is_given_back(new_study, served):
    served(study := new_study(MENU, participants=1))[0].reach(3)
    served(None), age(study, served_for=HOUR / 2, down_for=24 * HOUR)
    (one,) = served(study)
    assert HOUR / 4 < one.post("/3/signal", []).json()["seconds_left"] < HOUR / 2
    solve(one)
    served(None)
    assert score(study.path) == "100.0%"


def test_the_tutorial_and_practice_have_no_limit_and_are_in_no_score(new_study, served):
    served(study := new_study(MENU, participants=1))[0].reach(2)
    served(None), age(study, served_for=2 * HOUR, down_for=0)
    assert load_run(study.path).empty
    assert served(study)[0].open(2, "/").status_code == 200


def test_withdrawing_leaves_no_row_and_cannot_raise_the_score(new_study, served):
    study = new_study(MENU)
    one, two = (person.reach(3) for person in served(study))
    solve(one), two.post("/withdraw"), two.post("/withdraw"), served(None)
    assert (list(load_run(study.path).participant), score(study.path)) == (["P001"], "50.0% to 100.0%")


def test_the_link_of_someone_who_withdrew_before_any_scored_task_is_spare(new_study, served):
    study = new_study(MENU)
    one, two = served(study)
    solve(one.reach(3)), two.reach(2).post("/2/end", kind="give-up"), two.post("/withdraw"), served(None)
    assert score(study.path) == "100.0%"


def test_work_that_was_left_keeps_its_progress_while_no_server_runs(new_study, served):
    study = new_study(MENU, participants=1)
    work(served(study)[0].reach(3)), served(None)
    assert load_run(study.path)[["status", "success", "progress"]].values.tolist() == [["timeout", False, 1]]


def test_a_study_that_the_first_release_stored_counts_its_abandoned_task_and_is_not_changed(tmp_path):
    path = shutil.copytree(Path(__file__).parents[1] / "released/format-1/study", tmp_path / "study")

    def stored():
        return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}

    before, rows = stored(), load_run(path)
    assert list(zip(rows.participant, rows.status, rows.steps, strict=True)) == [
        ("P001", "finished", 3),
        ("P002", "timeout", 2),
    ]
    assert score(path) == "0.0% to 33.3%"  # the third withdrew, and the fourth never came
    assert stored() == before
