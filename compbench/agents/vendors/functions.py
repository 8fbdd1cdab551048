"""The functions that compbench declares beside a vendor's own tool. Each takes one text."""

from dataclasses import dataclass

from compbench.agents.vendors.turns import Json


@dataclass(frozen=True)
class Function:
    name: str
    description: str
    parameter: str
    meaning: str

    @property
    def declaration(self) -> Json:
        properties = {self.parameter: {"type": "string", "description": self.meaning}}
        parameters = {"type": "object", "properties": properties, "required": [self.parameter]}
        return {"name": self.name, "description": self.description, "parameters": parameters}


KEEP_NOTES = Function(
    "keep_notes",
    "Replace your notes, which you keep when the conversation starts afresh. It is no step.",
    "notes",
    "All that you still need: values, rules, what is done and what is left.",
)
# These are named as the browser's actions are, which is how the goal and the errors name them.
SEND_MESSAGE = Function(
    "send_msg_to_user",
    "Write to the person who made the request. DONE, or ANSWER: and a value, ends the work, which is graded "
    "once. Any other message gets their reply.",
    "text",
    "The message.",
)
REPORT_INFEASIBLE = Function(
    "report_infeasible", "End the work because it cannot be done.", "reason", "What blocks the work."
)
GOTO = Function("goto", "Open a page of the application.", "url", "Its path, such as /.")
