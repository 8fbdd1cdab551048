"""How an agent ends an episode, and what the requester says to any other message."""

import re
from typing import Literal

from pydantic import BaseModel

CLOSING = (
    "Change no records beyond what the work needs. End with one of these: "
    'send_msg_to_user("DONE") when the work is done; '
    'send_msg_to_user("ANSWER: <value>") if you were asked for a value; or '
    'report_infeasible("<reason>") if the work cannot be done, naming what blocks it.'
)
CLOSING_WITH_TOOLS = (
    "Change no records beyond what the work needs. End by calling finish with one of these outcomes: "
    '"done" when the work is done; "answer", with the value as the text, if you were asked for one; or '
    '"infeasible" if the work cannot be done, with a text that names what blocks it.'
)
NOTHING_TO_ADD = "I have nothing to add to the request."
HOW_TO_END = (
    "When all of the work is done, send just DONE, or ANSWER: and the value if I asked for one. "
    "If it cannot be done, use report_infeasible."
)

_MARKS = r"[\s*_`#\"']*"
_ANSWER = re.compile(r"(?<![^\W_])answer[*_` ]*:", re.IGNORECASE)
_STARTS_AN_ANSWER = re.compile(_MARKS + _ANSWER.pattern, re.IGNORECASE)
# "Done with step 1." and "Done ordering." are about a part of the work.
_DONE = re.compile(
    rf"{_MARKS}(?i:done)[*_`\"']* *(?:[\n.,;:!(\u2013\u2014-]|[^\w?]*$)"
    rf"|{_MARKS}DONE[*_`]* (?:I\b|[A-Z][a-z])[^?]*$"
)
# Only prose tells "Done. I placed it." from "Done. Next, the laptop." DONE in capitals is the agreed signal.
_DONE_AND_PROSE = re.compile(r"[\W_]*[Dd]one[\W_]+[^\W_]")
_SIGNING_OFF = re.compile(r"(?:\n|[.,;] )[ *_`]*done[*_`.!]*$", re.IGNORECASE)


class Ending(BaseModel, frozen=True):
    kind: Literal["done", "answer", "infeasible"]
    text: str = ""
    """The answer, the report, or the whole of a message that went on after "Done"."""

    @property
    def may_mean_one_step(self) -> bool:
        return self.kind == "done" and bool(self.text)


def read_ending(message: str) -> Ending | None:
    if not (_DONE.match(message) or _STARTS_AN_ANSWER.match(message)):
        return None
    if answer := _ANSWER.search(message):
        return Ending(kind="answer", text=_SIGNING_OFF.sub("", message[answer.end() :].strip()).strip())
    return Ending(kind="done", text=message if _DONE_AND_PROSE.match(message) else "")
