"""Serving a study: recovering from the last stop, and keeping the time of those who send no request."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager

from fastapi import FastAPI

from compbench.app.server import LOOPBACK, Server
from compbench.errors import UsageError
from compbench.runs.files import held, writing
from compbench.study.folder import Study
from compbench.study.pages import add_pages
from compbench.study.participant import Participant, Uptime
from compbench.study.questionnaire import Questionnaire
from compbench.task.registry import get_task
from compbench.task.splits import company_of
from compbench.task.version import BENCHMARK_VERSION
from compbench.world.filler import company_world

_IDLE = 600
"""Seconds after which an absent participant's world is freed."""
CLOCK_PERIOD = 2.0


@contextmanager
def serving(study: Study, forms: Questionnaire, host: str = LOOPBACK, port: int = 0) -> Iterator[Server]:
    if (planned := study.run.manifest.benchmark_version) != BENCHMARK_VERSION:
        versions = f"has benchmark version {planned}, and this compbench has {BENCHMARK_VERSION}"
        raise UsageError(f"{study.path} {versions}. Serve it with the compbench that created it.")
    with held(study.path):
        for job in (study.plan.tutorial, *study.plan.practice, *study.run.manifest.jobs):
            company_world(company_of(get_task(job.task), job.seed))  # or its first visitor keeps all waiting
        uptime = Uptime(study.path)
        with writing(study.path):
            study.run.keep(results := list(study.run.results()))  # less a row that was cut short
            stored = {row.job: row for row in results}
            people = [Participant(study, seat, uptime) for seat in study.plan.seats]
            for person in people:
                person.recover(stored)

        @asynccontextmanager
        async def lifespan(_: FastAPI) -> AsyncIterator[None]:
            clock = asyncio.create_task(_keep_time(people, uptime))
            yield
            clock.cancel()
            for person in people:
                person.leave()
            uptime.save()

        site = FastAPI(openapi_url=None, redirect_slashes=False, lifespan=lifespan)
        add_pages(site, people, forms, study.run.manifest.settings)
        with closing(Server(site, host, port, lasting=True)) as server:
            yield server


async def _keep_time(people: Sequence[Participant], uptime: Uptime) -> None:
    while True:
        try:
            for person in people:
                await person.keep_time()
                if time.time() - person.progress.last_seen > _IDLE:
                    person.leave()
            if any(person.seconds_left for person in people):
                uptime.save()
        except UsageError as error:  # a full disk, which the next round may find mended
            print(f"compbench: {error}", file=sys.stderr)
        await asyncio.sleep(CLOCK_PERIOD)
