"""A participant's own copy of one task's world."""

from starlette.responses import Response
from starlette.types import Message

from compbench.app.pages import router_of
from compbench.app.visit import enter
from compbench.env.episode import Episode
from compbench.runs.format import Job
from compbench.study.journal import Requested
from compbench.task.registry import get_task


class Sitting(Episode):
    def __init__(self, job: Job, site: str) -> None:
        super().__init__(get_task(job.task), job.seed)
        self.site = site
        """What precedes the path of each of its pages."""
        self.address = self.instance.start
        """Where the participant goes on. The session's own page may be one that only a form can reach."""

    async def serve(self, request: Requested) -> Response:
        """It never waits, so requests take effect in the order in which they are journalled."""
        sent: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request", "body": request.body.encode()}

        async def send(message: Message) -> None:
            sent.append(message)

        scope = {"type": "http", "method": request.method, "path": self.site + request.path, "headers": []}
        await router_of(self.instance.task.domains)(
            enter(scope | {"query_string": request.query.encode()}, self.session, self.site), receive, send
        )
        if request.method == "GET" and self.session.visited:
            self.address = self.session.page
        start, *parts = sent
        headers = {name.decode(): value.decode() for name, value in start["headers"]}
        return Response(b"".join(part["body"] for part in parts), start["status"], headers)
