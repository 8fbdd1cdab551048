"""A fault of the harness or of a task is never an agent's result."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

from compbench.agents.steps import Act, Observation
from compbench.app.server import shared_server
from compbench.audit.instance_under_test import Case, Probe
from compbench.env import episode as episodes
from compbench.env.browser import chromium
from compbench.runs import runner
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Settings
from compbench.runs.workers import local_workers
from compbench.task.instance import Assignment, stage
from compbench.task.move import Move


def empty_task(case: Case) -> Iterator[Probe]:
    rejected = False
    try:
        stage(replace(case.instance.task, perform=lambda desk, brief: None), case.instance.seed).world.close()
    except ValueError:
        rejected = True
    yield "with nothing to do it should be rejected", rejected


def broken_harness(case: Case) -> Iterator[Probe]:
    """Real runs, whose players break the worker process that the runner starts for them."""
    for what, breaker in (("a killed browser", _kill_browser), ("a grader that raises", _break_grader)):
        jobs = [Job(task=case.instance.task.id, seed=case.instance.seed)]
        with TemporaryDirectory() as path, local_workers(1, instead=breaker) as workers:
            folder = RunFolder.create(Path(path), runner.plan("oracle", Settings(observe="text"), jobs))
            (result,) = runner.Run(folder, jobs, workers)
        unscored = (result.status, result.success) == ("error", None)
        yield f"{what} should give error, not {result.status}", unscored


def _kill_browser(_: Assignment, __: Observation, act: Act) -> None:
    browser = chromium.acquire(shared_server()[1].port, headless=True)
    browser.kill()
    chromium.release(browser, faulty=False)
    act(Move("scroll(0, 10)"))


def _break_grader(_: Assignment, __: Observation, act: Act) -> None:
    def grade(*arguments: object) -> NoReturn:
        raise RuntimeError("The audit broke this grader.")

    vars(episodes)["grade"] = grade
    act(Move("send_msg_to_user('DONE')"))
