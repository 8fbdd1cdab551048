"""What a model looks at, thinks and spends between two steps, through a vendor or under Inspect."""

from dataclasses import dataclass

from compbench.agents.prompt import NO_ACTION
from compbench.agents.usage import Usage, summed
from compbench.env.tools.environment import MAX_ERROR

FREE_LOOKS = 10
"""After each step. With no such limit, a model that only looks or thinks would never reach the step limit."""
TOO_MANY_LOOKS = f"More than {FREE_LOOKS} calls in a row took no action, which costs a step."


@dataclass
class SinceLastStep:
    """Its reasoning and usage are stored with the next step, which begins a new one."""

    usage: Usage | None = None
    reasoning: str = ""
    looks: int = 0

    def hear(self, usage: Usage, *thoughts: str) -> None:
        self.usage = summed([self.usage, usage])
        self.reasoning = "\n".join(filter(None, (self.reasoning, *thoughts)))

    def look(self) -> bool:
        """Counts a call that took no step, and says whether it was free."""
        self.looks += 1
        return self.looks <= FREE_LOOKS


def lost_step(cause: str) -> str:
    """It is stored as a comment of one line, in which nothing can be read as an action."""
    return NO_ACTION + " ".join(cause.split())[:MAX_ERROR]
