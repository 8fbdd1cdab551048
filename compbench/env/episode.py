"""One attempt at an instance, whichever browser it is played in."""

from typing import Literal

from compbench.app.gateway import root_of
from compbench.app.server import shared_server
from compbench.app.session import Session
from compbench.env.chat import Chat
from compbench.work.ending import CLOSING, REQUESTER_REPLY, Ending, read_ending
from compbench.work.grader import grade
from compbench.work.instance import stage
from compbench.work.outcome import Outcome
from compbench.work.task import Task
from compbench.work.verdict import Grading


class Episode:
    """Stages an instance and serves a private copy of its world until it is closed."""

    def __init__(self, task: Task, seed: int, give_protocol: bool = False) -> None:
        self.instance = stage(task, seed)
        self.goal = self.instance.goal
        if article := give_protocol and self.instance.protocol:
            given = f"This protocol applies to it.\n\n# {article['title']}\n\n{article['body']}\n\n{CLOSING}"
            self.goal = self.goal.replace(CLOSING, given)
        self.session = Session.begin(self.instance.world)
        self._gateway, self.server = shared_server()
        self.key = self._gateway.admit(self.session)
        self.chat = Chat(self.goal)
        self.grading: Grading | None = None

    @property
    def path(self) -> str:
        """The first page, for a browser that is not compbench's own."""
        return root_of(self.key) + self.instance.start

    @property
    def url(self) -> str:
        return self.server.url + self.path

    def hear(self, role: Literal["assistant", "infeasible"], message: str) -> str:
        """A message either ends the episode or gets the requester's reply, which is returned."""
        self.chat.add_message(role, message)
        ending = Ending(kind="infeasible", text=message) if role == "infeasible" else read_ending(message)
        if ending:
            self.end(ending)
            return ""
        self.chat.add_message("user", REQUESTER_REPLY)
        return REQUESTER_REPLY

    def end(self, ending: Ending | None) -> Grading:
        """Grade the episode. There is one submission: a later call gives the first verdict again."""
        if self.grading is None:
            goal, expectation = self.goal, self.instance.expectation
            outcome = Outcome.of(self.session, self.instance.world, ending)
            self.grading = Grading(
                goal=goal, expectation=expectation, outcome=outcome, verdict=grade(expectation, outcome)
            )
        return self.grading

    def task_info(self) -> dict[str, object]:
        """Empty until the end, so that nothing hints at progress or names the instance."""
        if self.grading is None:
            return {}
        verdict = self.grading.verdict.model_dump(mode="json")
        return {"verdict": verdict, "task": self.instance.task.id, "seed": self.instance.seed}

    def close(self) -> None:
        self._gateway.dismiss(self.key)
        self.session.close()
        self.instance.world.close()
