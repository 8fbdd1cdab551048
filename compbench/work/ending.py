"""How an agent ends an episode, and what the requester says to any other message."""

import re
from typing import Literal

from pydantic import BaseModel

CLOSING = (
    "Change nothing that the work does not need. End with one of these: "
    'send_msg_to_user("DONE") when the work is done; '
    'send_msg_to_user("ANSWER: <value>") if you were asked for a value; or '
    'report_infeasible("<the field, option or record that blocks it>: <why>") if the work cannot be done.'
)
REQUESTER_REPLY = (
    "I have nothing to add to the request. When you have finished, send a message that starts with DONE, "
    "or with ANSWER: if I asked for a value."
)

_MARKS = r"[\s*_`#\"']*"
_ANSWER = re.compile(rf"{_MARKS}(?:done[\s*_`.,;:!-]+)?answer[*_` ]*:(.*)", re.IGNORECASE | re.DOTALL)
# "Done with the first step, what next?" is a question, so a sentence needs a mark or capitals before it.
_DONE = re.compile(rf"{_MARKS}(?:DONE(?![^\W_]|\?)|(?i:done)(?:[*_`\"']| *(?:$|[\n.,;:!(\u2013\u2014-])))")


class Ending(BaseModel, frozen=True):
    kind: Literal["done", "answer", "infeasible"]
    text: str = ""


def read_ending(message: str) -> Ending | None:
    if answer := _ANSWER.match(message):
        return Ending(kind="answer", text=answer[1].strip())
    return Ending(kind="done") if _DONE.match(message) else None
