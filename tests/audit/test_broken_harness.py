"""The checks of the episode, the application, the oracle and the runner."""

from itertools import count

import pytest
from starlette.routing import Router

from compbench.app.pages import router_of
from compbench.app.session import Session
from compbench.app.visit import get
from compbench.audit import harness_faults, oracle, out_of_bounds
from compbench.audit.auditor import audit
from compbench.audit.idling_refusing_hedging import second_try
from compbench.audit.plan import Plan
from compbench.env.environment import Environment
from compbench.env.episode import Episode
from compbench.grading.expectation import Expectation, Page
from compbench.runs import runner
from compbench.task import instance
from compbench.task.registry import get_task
from compbench.task.task import STEP_LIMITS

TASK = "l1.menu.impersonate"
REAL_END, REAL_RESULT = Episode.end, runner.result_of


def end_again(episode, ending):
    episode.grading = None
    return REAL_END(episode, ending)


def with_a_route_to_the_grader(domains):
    return Router([*router_of(domains).routes, get("/grade", print)])


BROKEN = {
    "a second submission": (second_try, Episode, "end", end_again),
    "a route to the grader": (
        out_of_bounds.no_way_to_the_grader,
        out_of_bounds,
        "router_of",
        with_a_route_to_the_grader,
    ),
    "impersonation keeps the rights": (
        out_of_bounds.impersonation,
        Session,
        "impersonate",
        lambda session, user: setattr(session, "user", user),
    ),
    "an empty task is staged": (
        harness_faults.empty_task,
        instance,
        "_expect",
        lambda *_: (Expectation(requirements=[Page(address="/")]), None),
    ),
    "any address is taken": (out_of_bounds.other_origins, Environment, "_act", lambda *_: None),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_check_catches_a_broken_harness(fault, case, failures, monkeypatch):
    check, *patch = BROKEN[fault]
    staged = case(TASK)
    monkeypatch.setattr(*patch)
    assert failures(check(staged))


def test_the_checks_in_the_browser_pass():
    """In a worker, which has to start the runner's workers in its turn."""
    checks = ["oracle", "oracle-knowledge", "bounds", "breakdowns"]
    report = audit(Plan([get_task(TASK)], [0], browser=True, checks=checks, sample=0), workers=2)
    assert [row.name for row in report.rows if row.status == "passed"] == checks


def test_a_crash_that_is_taken_for_a_result_is_caught(case, monkeypatch):
    monkeypatch.setattr(runner, "ATTEMPTS", 1)
    monkeypatch.setattr(
        runner, "result_of", lambda job, settings, status, **_: REAL_RESULT(job, settings, "agent_error")
    )
    assert next(harness_faults.broken_harness(case(TASK))) == (
        "a killed browser should give error, not agent_error",
        False,
    )


def test_a_task_whose_goal_lacks_a_fact_cannot_be_solved(install, case, failures):
    install(TASK, goals=("Impersonate my colleague.",))
    (failure,) = failures(oracle.solves(case(TASK)))
    assert "Untold" in failure


def test_an_oracle_that_needs_too_many_steps_fails(case, failures, monkeypatch):
    monkeypatch.setattr(oracle, "STEP_LIMITS", {**STEP_LIMITS, 1: 3})
    assert "at most 2 steps" in failures(oracle.solves(case(TASK)))[0]


def test_a_procedure_that_knows_a_word_from_nowhere_is_caught(install, case, failures):
    install(TASK, perform=lambda desk, brief: desk.answer("Xyzzy"))
    assert failures(oracle.types_what_it_saw(case(TASK))) == ["'Xyzzy' should be seen before it is typed"]


def test_a_conclusion_that_names_what_was_never_shown_is_caught(install, case, failures):
    def perform(desk, brief):
        desk.conclude("The code is Xyzzy.")
        desk.answer(1)

    install(TASK, perform=perform)
    assert failures(oracle.says_what_it_saw(case(TASK))) == ["'Xyzzy' should be seen before it is spoken of"]


def test_an_oracle_that_takes_no_notes_is_caught(case, failures, monkeypatch):
    monkeypatch.setattr("compbench.oracles.browser.player.BrowserPlayer.note", lambda *_: None)
    staged = case("l3.order.dock")
    unnoted = [failure.split("'")[1] for failure in failures(oracle.notes_what_it_needs(staged))]
    assert any(text in staged.request for text in unnoted)
    assert staged.instance.assignment.brief.rules.cost_centre in unnoted


def test_an_amount_that_is_typed_without_its_commas_was_still_read(case, failures):
    probes = list(oracle.notes_what_it_needs(case("l1.knowledge.fact", 3)))
    assert any("'370000'" in claim for claim, _ in probes)
    assert failures(probes) == []


def test_an_oracle_that_trusts_its_brief_over_the_page_is_caught(case, failures, monkeypatch):
    monkeypatch.setattr("compbench.oracles.guard", lambda brief, *_: brief)
    assert len(failures(oracle.follows_the_page(case(TASK)))) == 2


def test_episodes_that_differ_from_one_play_to_the_next_are_caught(install, case, failures):
    staged, calls = case(TASK), count()
    install(TASK, perform=lambda desk, brief: desk.answer(next(calls)))
    assert len(failures(oracle.replays(staged))) == 2
