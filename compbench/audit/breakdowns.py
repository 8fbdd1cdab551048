"""Row 18: a fault of the harness or of a task is never an agent's result."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

from compbench.app.server import shared_server
from compbench.audit.case import Case
from compbench.audit.rows import Probe
from compbench.env import episode
from compbench.env.browser import chromium
from compbench.runs import runner
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Settings
from compbench.runs.workers import local_workers
from compbench.work.instance import stage


def empty_task(case: Case) -> Iterator[Probe]:
    try:
        stage(replace(case.instance.task, perform=lambda desk, brief: None), case.instance.seed).world.close()
    except ValueError:
        rejected = True
    else:
        rejected = False
    yield "with nothing to do it should be rejected", rejected


def broken_harness(task: str, seed: int) -> Iterator[Probe]:
    """Real runs, whose agents break the worker process that the runner starts for them."""
    for what, agent in (("a killed browser", BrowserKiller), ("a grader that raises", GraderBreaker)):
        name, jobs = f"{agent.__module__}:{agent.__name__}", [Job(task=task, seed=seed)]
        with TemporaryDirectory() as path, local_workers(1) as workers:
            folder = RunFolder.create(Path(path), runner.plan(name, Settings(observe="text"), jobs))
            (result,) = runner.run(folder, jobs, workers)
        yield (
            f"{what} should give error, not {result.status}",
            (result.status, result.success) == ("error", None),
        )


class BrowserKiller:
    def get_action(self, observation: object) -> tuple[str, None]:
        browser = chromium.acquire(shared_server()[1].port, headless=True)
        browser.kill()
        chromium.release(browser, faulty=False)
        return "scroll(0, 10)", None


class GraderBreaker:
    def get_action(self, observation: object) -> tuple[str, None]:
        vars(episode)["grade"] = self._grade
        return "send_msg_to_user('DONE')", None

    def _grade(self, *arguments: object) -> NoReturn:
        raise RuntimeError("The audit broke this grader.")
