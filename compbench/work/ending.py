"""How an agent ends an episode, and what the requester says to any other message."""

import re
from typing import Literal

from pydantic import BaseModel

CLOSING = (
    "Change no records beyond what the work needs. End with one of these: "
    'send_msg_to_user("DONE") when the work is done; '
    'send_msg_to_user("ANSWER: <value>") if you were asked for a value; or '
    'report_infeasible("<the field, option or record that blocks it>: <why>") if the work cannot be done.'
)
CLOSING_WITH_TOOLS = (
    "Change no records beyond what the work needs. End by calling finish with one of these outcomes: "
    '"done" when the work is done; "answer", with the value as the text, if you were asked for one; or '
    '"infeasible", with the text "<the field, option or record that blocks it>: <why>", '
    "if the work cannot be done."
)
NOTHING_TO_ADD = "I have nothing to add to the request."
HOW_TO_END = (
    "When you have finished, send a message that starts with DONE, or with ANSWER: if I asked for a value."
)

_MARKS = r"[\s*_`#\"']*"
_ANSWER = re.compile(r"(?<![^\W_])answer[*_` ]*:", re.IGNORECASE)
_STARTS_AN_ANSWER = re.compile(_MARKS + _ANSWER.pattern, re.IGNORECASE)
# "Done with the first step, what next?" is a question, and "Done. Anything else?" is not.
_DONE = re.compile(rf"{_MARKS}done(?:[*_`\"']| *[\n.,;:!(\u2013\u2014-]|\b[^?]*$)", re.IGNORECASE)
_SIGNING_OFF = re.compile(r"(?:\n|[.,;] )[ *_`]*done[*_`.!]*$", re.IGNORECASE)


class Ending(BaseModel, frozen=True):
    kind: Literal["done", "answer", "infeasible"]
    text: str = ""


def read_ending(message: str) -> Ending | None:
    if not (_DONE.match(message) or _STARTS_AN_ANSWER.match(message)):
        return None
    if answer := _ANSWER.search(message):
        return Ending(kind="answer", text=_SIGNING_OFF.sub("", message[answer.end() :].strip()).strip())
    return Ending(kind="done")
