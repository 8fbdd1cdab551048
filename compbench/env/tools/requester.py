"""The tools that speak to the requester."""

from typing import Literal

import pydantic

from compbench.env.actions import ActionError
from compbench.env.episode import Episode
from compbench.env.tools.tool import Result, Text, Tool
from compbench.grading.ending import Ending


class MessageRequester(Tool, frozen=True):
    """Send a message to the person who made the request, and get their reply."""

    effect = "adds"
    text: str = pydantic.Field(description="The message.")

    def run(self, episode: Episode) -> Result:
        return {"reply": episode.ask(self.text)}


class Finish(Tool, frozen=True):
    """End the episode. The work is graded once, as it then stands. If the text reads two ways, the
    requester asks once which you mean."""

    outcome: Literal["done", "answer", "infeasible"] = pydantic.Field(description="How the work ended.")
    text: Text = pydantic.Field("", description="The answer alone, or what blocks the work. None for done.")

    def run(self, episode: Episode) -> Result:
        if self.outcome != "done" and not self.text.strip():
            raise ActionError(f"The outcome {self.outcome} needs a text.")
        ending = Ending(kind=self.outcome, text="" if self.outcome == "done" else self.text)
        question = episode.hand_in(ending, self.text)
        return {"reply": question} if question else {"finished": self.outcome}
