"""The operator's routes, by which episodes are created, read and deleted."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, HTTPException, Request, WebSocket
from fastapi.requests import HTTPConnection

from compbench.app.server import origin
from compbench.runs.booking import Booking
from compbench.runs.open_run import OpenRun
from compbench.runs.planned_run import PlannedRun
from compbench.serve.openenv import converse
from compbench.serve.registry import Registry
from compbench.serve.requests import Body, from_json, has_token, unauthorised
from compbench.serve.schemas import NewEpisode, State
from compbench.task.registry import get_task
from compbench.task.splits import TRAIN_SEEDS


@dataclass(frozen=True)
class Operator:
    token: str
    run: OpenRun | PlannedRun

    def book(self, wanted: NewEpisode) -> Booking:
        if isinstance(self.run, PlannedRun):
            raise HTTPException(400, "This server has a plan. Ask for its episodes with POST /episodes/next.")
        seeds = (wanted.seed, get_task(wanted.task).only_seed, secrets.choice(TRAIN_SEEDS))
        return self.run.begin(wanted.task, next(it for it in seeds if it is not None), wanted.settings)

    def book_next(self) -> Booking:
        if isinstance(self.run, OpenRun):
            raise HTTPException(
                400, "This server has no plan. Start it with a selector, such as --suite smoke."
            )
        if booking := self.run.next():
            return booking
        raise HTTPException(204)


def operator_routes(operator: Operator, registry: Registry, application_port: int) -> APIRouter:
    async def authorised(request: HTTPConnection) -> None:
        if not has_token(request, operator.token):
            raise unauthorised("the operator's token")

    async def start(request: Request, book: Callable[[], Booking]) -> State:
        # The name by which this server was reached is one that works, which 0.0.0.0 is not.
        pages = origin(request.url.hostname or "", application_port)
        return (await to_thread.run_sync(registry.start, book, pages, limiter=CapacityLimiter(1))).state

    routes = APIRouter(dependencies=[Depends(authorised)])

    @routes.post("/episodes", status_code=201)
    async def create(request: Request, body: Body) -> State:
        return await start(request, partial(operator.book, from_json(NewEpisode, body)))

    @routes.post("/episodes/next", status_code=201)
    async def create_next(request: Request) -> State:
        return await start(request, operator.book_next)

    @routes.get("/episodes/{id}")
    async def read(id: str) -> State:
        return registry.with_id(id).state

    @routes.post("/episodes/{id}/discard")
    async def discard(id: str, cause: Body) -> State:
        episode = registry.with_id(id)
        if not cause.strip():
            raise HTTPException(400, "The body is empty. Say what failed, such as the model's server.")
        await to_thread.run_sync(episode.lose, cause.strip(), limiter=CapacityLimiter(1))
        if episode.state.verdict:
            raise HTTPException(409, "The episode has a verdict, which stands.")
        return episode.state

    @routes.delete("/episodes/{id}", status_code=204)
    async def delete(id: str) -> None:
        await to_thread.run_sync(registry.delete, registry.with_id(id), limiter=CapacityLimiter(1))

    @routes.websocket("/ws")
    async def openenv(socket: WebSocket) -> None:
        await converse(socket, registry, operator.book)

    return routes
