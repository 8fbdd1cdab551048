"""Serving a study."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator, Collection, Iterator, Mapping
from contextlib import asynccontextmanager, closing, contextmanager

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from compbench.app.gateway import Gateway
from compbench.app.server import LOOPBACK, Server
from compbench.errors import UsageError
from compbench.runs.files import held, writing
from compbench.runs.format import Settings
from compbench.study.pages import add_pages, page
from compbench.study.paperwork import Paperwork
from compbench.study.participant import Overfull, Participant
from compbench.study.plan import Study
from compbench.study.uptime import Uptime
from compbench.task.version import BENCHMARK_VERSION
from compbench.world.company import companies
from compbench.world.filler import company_world

_IDLE = 600
"""Seconds after which an absent participant's world is freed."""
_ROUND = 2
"""Seconds between looks at those who send no request."""


@contextmanager
def serving(study: Study, paperwork: Paperwork, host: str = LOOPBACK, port: int = 0) -> Iterator[Server]:
    if (planned := study.run.manifest.benchmark_version) != BENCHMARK_VERSION:
        raise UsageError(
            f"{study.path} has benchmark version {planned}, and this compbench has {BENCHMARK_VERSION}. "
            "Serve it with the compbench that created it."
        )
    with held(study.path):
        for company in companies().values():  # or the first to visit each would keep everyone waiting
            company_world(company)
        uptime = Uptime(study.path)
        by_token = {seat.token: Participant(study, seat, uptime) for seat in study.plan.seats}
        with writing(study.path):
            study.run.keep(results := list(study.run.results()))  # less a row that was cut short
            for participant in by_token.values():
                participant.recover(results)
        site = _site(by_token, paperwork, study.run.manifest.settings, uptime)
        try:
            with closing(Server(site, host, port, lasting=True)) as server:
                yield server
        finally:
            for participant in by_token.values():
                participant.leave()


async def _make_rounds(participants: Collection[Participant], uptime: Uptime) -> None:
    while True:
        try:
            for participant in participants:
                await participant.keep_time()
                if time.time() - (participant.progress.last_seen or 0) > _IDLE:
                    participant.leave()
            if any(participant.seconds_left for participant in participants):
                uptime.save()
        except UsageError as error:  # a full disk, which the next round may find mended
            print(f"compbench: {error}", file=sys.stderr)
        await asyncio.sleep(_ROUND)


def _site(
    by_token: Mapping[str, Participant], paperwork: Paperwork, settings: Settings, uptime: Uptime
) -> ASGIApp:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        rounds = asyncio.create_task(_make_rounds(by_token.values(), uptime))
        yield
        rounds.cancel()
        uptime.save()

    site, static = FastAPI(openapi_url=None, redirect_slashes=False, lifespan=lifespan), Gateway()
    add_pages(site, by_token, paperwork, settings)

    @site.exception_handler(HTTPException)
    async def refuse(_: Request, error: HTTPException) -> Response:
        lost = "There is nothing at this address. Check that you have the whole of your link."
        return page("trouble", error.status_code, message=lost if error.status_code == 404 else error.detail)

    @site.exception_handler(Overfull)
    async def overfull(_: Request, __: Overfull) -> Response:
        return page("trouble", 413, message="This task has recorded all that it can. Hand it in or give up.")

    @site.exception_handler(UsageError)
    async def failed(_: Request, error: UsageError) -> Response:
        print(f"compbench: {error}", file=sys.stderr)
        return page("trouble", 503, message="That could not be saved. Try again, or tell the researcher.")

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        is_static = scope["type"] == "http" and scope["path"].startswith("/static/")
        await (static if is_static else site)(scope, receive, send)

    return application
