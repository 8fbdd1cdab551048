import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

import httpx
import pytest

from compbench.errors import UsageError
from compbench.report.summary import summarise
from compbench.runs.folder import RunFolder
from compbench.runs.study_format import Answered, Began, Consented, Ended, Interacted, Present, read_events
from compbench.study import participant
from compbench.study.episode import StudyEpisode
from compbench.study.questionnaire import Questionnaire
from compbench.study.server import serving
from compbench.study.status import statuses

FACT, MENU = "l1.knowledge.fact", "l1.menu.module"
CLICK = {"id": "a-1", "verb": "click", "target": "Go", "page": "/"}


def write_note(person, text):
    """On the first incident of the list."""
    record = re.search(r"/incident/\d+", person.open(3, "/incident").text)[0]
    return record, person.post(f"/3/app{record}", work_note=text)


def crash_a_page(person, position):
    person.client.headers["Connection"] = "close"  # as the server does after an exception
    with pytest.MonkeyPatch.context() as broken:
        broken.setattr("compbench.app.pages.lists.read_query", lambda *_: 1 / 0)
        assert person.open(position, "/user").status_code == 500


def test_a_wrong_link_gets_a_404_and_a_visit_records_nothing(new_study, served):
    study = new_study(FACT)
    one, _ = served(study)
    for link in (
        one.link[:-1],
        f"{one.link}x/3/app/",
        one.link.partition("/p/")[0],
        f"{one.link}/../../study.json",
    ):
        assert one.client.get(link).status_code == 404
    assert one.get().status_code == 200
    assert [one.get("/0/app/").status_code, one.post("/0/begin").status_code] == [409, 200]
    assert not list((study.path / "participants").iterdir())


def test_other_users_of_the_machine_cannot_read_the_links(new_study):
    assert new_study(FACT).path.stat().st_mode & 0o777 == 0o700


def test_no_page_names_the_task_or_tells_the_answer_or_the_verdict(new_study, served):
    study = new_study(FACT)
    one = served(study)[0].reach(3)
    shown = [one.get().text, one.post("/3/signal", []).text, one.post("/3/end", kind="answer", text="x").text]
    (result,) = study.run.results()
    (answer,) = study.run.grading(result).expectation.requirements
    text = re.sub(r"<style>.*?</style>", "", " ".join(shown), flags=re.DOTALL)
    assert not re.findall(rf'{FACT}|\b{re.escape(str(answer.value))}\b|"solved":|not solved\.</b>', text)


def test_a_question_and_a_look_by_suggestions_outlast_a_restart_and_a_repeated_hand_in(new_study, served):
    study = new_study("l2.order.dock-blocked")
    one = served(study)[0].reach(3)
    with closing(StudyEpisode(study.plan.seats[0].tasks[0])) as episode:
        (obstacle,) = episode.instance.expectation.requirements
    one.open(3, f"/suggest/{obstacle.table}?q={obstacle.names[0]}")
    for _ in range(2):
        asked = one.post("/3/end?questions=0", kind="infeasible", text="It is not there.")
        assert "Which one field" in asked.text
    served(study)[0].post(
        "/3/end?questions=1", kind="infeasible", text=f"{obstacle.names[0]} (Service catalog)"
    )
    (result,) = study.run.results()
    assert (result.success, result.steps) == (True, 2)
    assert study.run.steps(result)[1].reply.startswith("Which one field")


def test_a_ticket_is_on_screen_at_the_start_and_a_new_tab_has_the_panel(new_study, served):
    one = served(new_study("l3.warranty.standard"))[0].reach(3)
    assert re.search(r'<iframe src="[^"]*/3/app/ticket/\d+"', one.get().text)
    tab = one.client.get(f"{one.link}/3/app/knowledge?q=x", headers={"Sec-Fetch-Dest": "document"}).text
    assert ["Hand in" in tab, '/3/app/knowledge?q=x"' in tab] == [True, True]


def test_a_task_that_is_staged_differently_stops_the_server_from_starting(new_study, served):
    served(study := new_study(FACT))[0].reach(3)
    log = study.plan.seats[0].event_log(study.path)
    log.write_text(log.read_text().replace('"fingerprint":"', '"fingerprint":"0'))
    with pytest.raises(UsageError, match="P001 has begun is staged differently"):
        served(study)


def test_the_papers_indicator_shows_when_the_work_is_right(new_study, served):
    study = new_study(MENU, indicator=True)
    one = served(study)[0].reach(3)
    assert one.post("/3/signal", []).json()["solved"] is False
    with closing(StudyEpisode(one.seat.tasks[0])) as episode:
        one.open(3, episode.instance.assignment.brief.module.path)
    assert one.post("/3/signal", []).json()["solved"] is True
    assert "was solved" in one.post("/3/end", kind="done").text


def test_a_double_submit_or_a_stale_tab_cannot_touch_the_next_task(new_study, served):
    study = new_study(FACT, MENU)
    one = served(study)[0].reach(3)
    one.post("/3/signal", [CLICK]), one.post("/3/signal", [CLICK, CLICK]), one.post("/3/begin")
    one.post("/3/end", kind="done"), one.post("/4/begin"), one.post("/3/end", kind="give-up")
    assert one.post("/3/app/incident/new", summary="Late").status_code == 409
    assert [result.actions for result in study.run.results()] == [("click('Go')", "done()")]
    assert "Task 2 of 2" in one.get().text


def test_after_a_restart_the_participant_is_on_the_same_page_with_their_work(new_study, served):
    study = new_study(FACT)
    record, _ = write_note(served(study)[0].reach(3), "<b>Kept</b>")
    with study.plan.seats[0].event_log(study.path).open("ab") as log:
        log.write(b'{"at":1,"kind":"requ')
    one, _ = served(study)
    assert f'/3/app{record}"' in one.get().text
    assert "&lt;b&gt;Kept&lt;/b&gt;" in one.open(3, record).text
    assert next(iter(statuses(study))).phase == "tasks"


def test_a_hand_in_that_was_stored_but_not_logged_stands(new_study, served):
    study = new_study(FACT)
    served(study)[0].reach(3).post("/3/end", kind="give-up")
    log = study.plan.seats[0].event_log(study.path)
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:-1]))
    one, _ = served(study)
    assert one.seat.code in one.get().text
    assert [(result.ending, result.success) for result in study.run.results()] == [("gave_up", False)]


@pytest.mark.parametrize("logged", [True, False])
def test_a_page_that_crashes_leaves_the_task_missing(new_study, served, logged):
    study = new_study(FACT, MENU, participants=1)
    one = served(study)[0].reach(3)
    crash_a_page(one, 3)
    if not logged:
        log = one.seat.event_log(study.path)
        log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:-1]))
        (one,) = served(study)
    assert "through no fault of yours" in one.post("/3/end", kind="done").text
    one.post("/4/begin"), one.post("/4/end", kind="give-up")
    served(None)
    crashed, given_up = study.run.counted_results()
    assert (crashed.status, crashed.success, given_up.success) == ("error", None, False)
    assert "ZeroDivisionError" in crashed.error
    assert [(each.done, each.abandoned) for each in statuses(study)] == [(1, 0)]
    (score,) = (it for it in summarise([study.path]).figures if (it.measure, it.by) == ("success", "level"))
    assert (score.value, score.at_least, score.at_most) == (None, 0, 0.5)


def test_a_page_that_crashes_in_practice_can_be_tried_again(new_study, served):
    study = new_study(FACT)
    one = served(study)[0].reach(1)
    crash_a_page(one, 1)
    assert one.open(1, "/user").status_code == 200
    assert "not solved" in one.post("/1/end", kind="done").text


def test_what_a_full_disk_refused_is_not_in_the_world_either(new_study, served):
    study = new_study(FACT)
    one = served(study)[0].reach(3)
    record, _ = write_note(one, "First")
    log = one.seat.event_log(study.path)
    kept = log.rename(log.with_suffix(".kept"))
    log.symlink_to("/dev/full")
    assert one.post(f"/3/app{record}", work_note="Second").status_code == 503
    kept.replace(log)
    assert [note in one.open(3, record).text for note in ("First", "Second")] == [True, False]


def test_a_hand_in_that_a_full_disk_kept_from_the_log_stands_and_is_stored_once(new_study, served):
    study = new_study(FACT)
    one = served(study)[0].reach(3)
    log = one.seat.event_log(study.path)
    kept = log.rename(log.with_suffix(".kept"))
    log.symlink_to("/dev/full")
    assert one.post("/3/end", kind="give-up").status_code == 503
    kept.replace(log)
    assert one.seat.code in one.post("/3/end", kind="done").text
    assert [result.ending for result in study.run.results()] == ["gave_up"]
    assert list(read_events(log))[-1].ending is None


def test_withdrawing_deletes_ones_own_data_and_nobody_elses(new_study, served):
    study = new_study(FACT)
    people = served(study)
    for person, word in zip(people, ("Mine", "Theirs"), strict=True):
        person.reach(3).post("/3/end", kind="answer", text=word)
    people[0].post("/withdraw"), people[0].post("/consent")
    stored = b"".join(file.read_bytes() for file in study.path.rglob("*") if file.is_file())
    assert (b"Mine" in stored, b"Theirs" in stored, stored.count(b"Clerk")) == (False, True, 1)
    assert len(list(study.path.glob("episodes/*/*"))) == 1
    assert "You have withdrawn" in served(study)[0].get().text
    assert [(each.phase, each.done) for each in statuses(study)] == [("withdrawn", 0), ("finished", 1)]


def test_input_past_a_limit_is_refused_and_the_task_can_still_be_handed_in(new_study, served, monkeypatch):
    study = new_study(FACT)
    one = served(study)[0].reach(3)
    assert one.post("/3/end", kind="answer", text="x" * 2001).status_code == 413
    assert one.post("/3/signal", [{**CLICK, "verb": "eval"}]).status_code == 400
    assert one.post("/3/app/incident/new", summary="x" * 300_000).status_code == 413
    monkeypatch.setattr(participant, "MAX_TASK_BYTES", 0)
    assert one.get("/3/app/").status_code == 413
    assert one.seat.code in one.post("/3/end", kind="done").text


def test_two_servers_cannot_share_a_study(new_study, served):
    served(study := new_study(FACT))
    with pytest.raises(UsageError, match="is writing to"), serving(study, Questionnaire(study.path)):
        pass


def test_time_on_task_leaves_out_absences(new_study):
    job = new_study(FACT).plan.seats[0].tasks[0]
    events = [Began(at=0, fingerprint=""), Present(at=15), Present(at=5000), Interacted(at=5010, **CLICK)]
    with closing(StudyEpisode(job)) as episode:
        trace = episode.trace("P001", events, Ended(at=5020), episode.grade(None))
    assert (trace.result.seconds, [step.at for step in trace.steps]) == (35, [25, 35, 35])


def test_thirty_at_once_lose_nothing_and_see_only_their_own_across_a_kill(new_study, command):
    study = new_study(FACT, participants=30)  # one instance, so that all write to the same record
    for seat in study.plan.seats:  # they have all practised
        before = [Consented(text=""), Answered(answers={}), *[Began(fingerprint=""), Ended()] * 3]
        seat.event_log(study.path).write_bytes(b"".join(event.line() for event in before))
    process, _, people = command(study.path)
    saved, busy = {seat.participant: [] for seat in study.plan.seats}, threading.Barrier(31, timeout=120)

    def work(person):
        name = person.seat.participant
        person.post("/3/begin")
        with suppress(httpx.TransportError):
            for number in count():
                record, page = write_note(person, f"Note-{name}-{number}.")
                if number == 0:
                    busy.wait()
                assert set(re.findall(r"Note-(P\d+)", page.text)) == {name}
                saved[name].append(f"Note-{name}-{number}.")
        return record

    def finish(person, record):
        notes = re.findall(r"Note-P\d+-\d+\.", person.open(3, record).text)
        assert person.seat.code in person.post("/3/end", kind="done").text
        return set(notes)

    with ThreadPoolExecutor(30) as threads:
        working = threads.map(work, people)
        busy.wait()
        people[0].get()  # behind everyone's next request, so the kill comes in mid-flight
        process.stop(signal.SIGKILL)
        records = list(working)
        shown = dict(zip(saved, threads.map(finish, command(study.path)[2], records), strict=True))
    folder = RunFolder.open(study.path)
    assert sorted(result.participant for result in folder.results()) == list(saved)
    for result in folder.results():
        name, notes = result.participant, shown[result.participant]
        # The note that was on its way at the kill may have been saved without a reply.
        assert notes - {f"Note-{name}-{len(saved[name])}."} == set(saved[name])
        assert set(re.findall(r"Note-P\d+-\d+\.", folder.grading(result).outcome.model_dump_json())) == notes
