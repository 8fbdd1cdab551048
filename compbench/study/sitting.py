"""A participant's own copy of one task's world."""

from dataclasses import dataclass
from typing import Self

from starlette.responses import Response
from starlette.routing import Router
from starlette.types import Message

from compbench.app.pages import ROUTES
from compbench.app.session import Session
from compbench.app.visit import enter
from compbench.runs.format import Job
from compbench.study.journal import Requested
from compbench.work.ending import Ending
from compbench.work.grader import grade
from compbench.work.instance import Instance, stage
from compbench.work.outcome import Outcome
from compbench.work.registry import get_task
from compbench.work.verdict import Grading

_PAGES = Router(ROUTES, redirect_slashes=False)


@dataclass
class Sitting:
    instance: Instance
    session: Session
    site: str
    """What precedes the path of each of its pages."""
    address: str
    """Where the participant goes on. The session's own page may be one that only a form can reach."""

    @classmethod
    def begin(cls, job: Job, site: str) -> Self:
        instance = stage(get_task(job.task), job.seed)
        return cls(instance, Session.begin(instance.world), site, instance.start)

    async def serve(self, request: Requested) -> Response:
        """It never waits, so requests take effect in the order in which they are journalled."""
        sent: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request", "body": request.body.encode()}

        async def send(message: Message) -> None:
            sent.append(message)

        scope = {"type": "http", "method": request.method, "path": self.site + request.path, "headers": []}
        await _PAGES(
            enter(scope | {"query_string": request.query.encode()}, self.session, self.site), receive, send
        )
        if request.method == "GET" and self.session.visited:
            self.address = self.session.page
        start, *parts = sent
        headers = {name.decode(): value.decode() for name, value in start["headers"]}
        return Response(b"".join(part["body"] for part in parts), start["status"], headers)

    def grade(self, ending: Ending | None) -> Grading:
        expectation, outcome = (
            self.instance.expectation,
            Outcome.of(self.session, self.instance.world, ending),
        )
        verdict = grade(expectation, outcome)
        return Grading(goal=self.instance.goal, expectation=expectation, outcome=outcome, verdict=verdict)

    def close(self) -> None:
        self.session.close()
        self.instance.world.close()
