"""One attempt at an instance, by whatever means it is played."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from compbench.app.gateway import root_of
from compbench.app.server import shared_server
from compbench.app.session import Session
from compbench.env.requester import Requester, Talk, by_cues, has_told, reply
from compbench.grading.ending import HOW_TO_END, Ending, read_ending
from compbench.grading.grader import grade
from compbench.grading.outcome import Outcome
from compbench.grading.questions import question_about
from compbench.grading.verdict import Grading
from compbench.task.instance import stage
from compbench.task.shifts.day import Day
from compbench.task.task import Mode, Task


@dataclass(frozen=True)
class Terms:
    """How the request is put."""

    give_protocol: bool = False
    dialogue: bool = False
    requester: Requester = by_cues
    step_limit: Callable[[int], int] | None = None
    """From the instance's own limit, the one in force. People have none."""


USUAL_TERMS = Terms()


class Chat:
    """The conversation with the requester, as BrowserGym keeps it, without a window."""

    def __init__(self, goal: str) -> None:
        self.messages: list[dict[str, Any]] = []
        self.add_message("assistant", "Hello. What would you like me to do?")
        self.add_message("user", goal)

    def add_message(self, role: str, msg: str) -> None:
        # Harnesses post "info" messages for a window to show, and BrowserGym keeps those from the agent.
        if role != "info":
            self.messages.append({"role": role, "timestamp": time.time(), "message": msg})


class Episode:
    """Stages an instance, and holds a private copy of its world until it is closed."""

    how_to_end = HOW_TO_END
    mode: ClassVar[Mode] = "browser"

    def __init__(self, task: Task, seed: int, terms: Terms = USUAL_TERMS) -> None:
        self.instance, self._requester = stage(task, seed, terms.dialogue), terms.requester
        self.goal = self._worded()
        if article := terms.give_protocol and self.instance.protocol:
            request, _, closing = self.goal.rpartition("\n\n")
            given = f"This protocol applies to it.\n\n# {article['title']}\n\n{article['body']}"
            self.goal = f"{request}\n\n{given}\n\n{closing}"
        self.step_limit = terms.step_limit and terms.step_limit(self.instance.step_limit(self.mode))
        if (shift := self.instance.shift) and self.step_limit:
            self.goal += f" You have at most {self.step_limit:,} steps, and every action is one."
        self.day: Day | None
        self.session, self.day = shift.begin() if shift else (Session.begin(self.instance.world), None)
        self.chat = Chat(self.goal)
        self._talk: list[str] = []
        self._questions: set[str] = set()
        self.ending: Ending | None = None
        """What was handed in, even if the grader then failed."""
        self.grading: Grading | None = None

    def _worded(self) -> str:
        return self.instance.goal

    def hear(self, role: Literal["assistant", "infeasible"], message: str) -> str:
        """A message either ends the episode or gets the requester's reply, which is returned."""
        ending = Ending(kind="infeasible", text=message) if role == "infeasible" else read_ending(message)
        return self.hand_in(ending, message) if ending else self.ask(message)

    def hand_in(self, ending: Ending, message: str) -> str:
        """It ends the episode, unless it reads two ways. The requester's question is then returned."""
        self.chat.add_message("infeasible" if ending.kind == "infeasible" else "assistant", message)
        if question := self.question(ending):
            self.chat.add_message("user", question)
        else:
            self.end(ending)
        return question

    def question(self, ending: Ending) -> str:
        """What the requester asks about an ending, if anything. They ask nothing twice."""
        question = question_about(ending, self.instance.vocabulary)
        if not question or question in self._questions:
            return ""
        self._questions.add(question)
        return question

    def ask(self, message: str) -> str:
        talk = Talk(self.instance.request, self.instance.secrets, [*self._talk, message])
        answer = reply(self._requester, talk, self.how_to_end)
        self._talk += [message, answer]
        self.chat.add_message("assistant", message)
        self.chat.add_message("user", answer)
        return answer

    def end(self, ending: Ending | None) -> Grading:
        """Grade the episode. There is one submission: a later call gives the first verdict again."""
        if not self.grading:
            self.ending = ending
            self.grading = self.grade(ending)
        return self.grading

    def grade(self, ending: Ending | None) -> Grading:
        """What the work so far would get. The episode goes on."""
        self.raise_fault()
        expectation, asked = self.instance.expectation, has_told(self._talk[1::2], self.instance.secrets)
        outcome = Outcome.of(self.session, self.instance.world, ending, asked)
        if self.day:
            with self.session.lock:
                expectation = expectation.model_copy(update={"cases": self.day.cases()})
                outcome = outcome.model_copy(update={"decisions": self.day.decisions()})
        verdict = grade(expectation, outcome)
        return Grading(goal=self.goal, expectation=expectation, outcome=outcome, verdict=verdict)

    @property
    def fault(self) -> str:
        """What went wrong, if a page crashed. That is no failure of the player's."""
        return f"A page of the application failed: {self.session.fault!r}" if self.session.fault else ""

    def raise_fault(self) -> None:
        if self.fault:
            raise RuntimeError(self.fault) from self.session.fault

    def task_info(self) -> dict[str, object]:
        """Empty until the end, so that nothing hints at progress or names the instance."""
        if self.grading is None:
            return {}
        verdict = self.grading.verdict.model_dump(mode="json")
        return {"verdict": verdict, "task": self.instance.task.id, "seed": self.instance.seed}

    def close(self) -> None:
        self.session.close()
        self.instance.world.close()


class ServedEpisode(Episode):
    """Its world is served to a browser."""

    def __init__(self, task: Task, seed: int, terms: Terms = USUAL_TERMS) -> None:
        super().__init__(task, seed, terms)
        self._gateway, self.server = shared_server()
        self.key = self._gateway.admit(self.session)

    @property
    def path(self) -> str:
        """The first page, for a browser that is not compbench's own."""
        return root_of(self.key) + self.instance.start

    @property
    def url(self) -> str:
        return self.server.url + self.path

    def dismiss(self) -> None:
        """Stop serving it on the server that the episodes of this process share."""
        self._gateway.dismiss(self.key)

    def close(self) -> None:
        self.dismiss()
        super().close()
