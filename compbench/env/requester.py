"""The colleague who made the request. They answer messages, and know nothing of the world or the grader."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from compbench.grading.answers import plain
from compbench.grading.ending import NOTHING_TO_ADD
from compbench.task.dialogue_gaps import Secret

MAX_TURNS = 10
MAX_MESSAGE = 2000
GONE = "I have to go, and can answer nothing more."
PUZZLED = "I am not sure what you need. If a detail is in square brackets, ask for it by its name there."

_CLAUSE = re.compile(r"[^.,;!?\n]+\??")
# There are too many ways of asking to list, so a clause asks unless it is seen to report or to decline.
_TELLING = re.compile(
    r"^(?:\w+ )?(?:i|we)(?:['\u2019]ve| have)?(?: already| now)? "
    r"(?:already|entered|set|used|added|filled|found|chose|chosen|picked|assumed|will use)\b[^?]*$"
    r"|(?:n['\u2019]t|\bnot|\bno|\bno longer) (?:need|require)\b"
)


@dataclass(frozen=True)
class Talk:
    request: str
    secrets: Sequence[Secret]
    messages: Sequence[str]
    """The agent's and the requester's by turns. The first and the last are the agent's."""


Requester = Callable[[Talk], str | None]
"""Gives the reply, or None if there is nothing to say."""


def by_cues(talk: Talk) -> str | None:
    clauses = map(plain, _CLAUSE.findall(talk.messages[-1].replace("_", " ")))
    asked, said = "\n".join(each for each in clauses if not _TELLING.search(each)), talk.messages[1::2]

    def told(secret: Secret) -> str:
        lead = "I can only repeat" if any(secret.fact.text in each for each in said) else "Here is"
        return f"{lead} what I have on the {secret.topic}:\n{secret.fact.text}"

    def is_asked_for(secret: Secret) -> bool:
        return any(re.search(rf"\b{re.escape(plain(cue))}(?:s|e?d|ing)?\b", asked) for cue in secret.cues)

    return "\n".join(map(told, filter(is_asked_for, talk.secrets))) or None


def reply(requester: Requester, talk: Talk, how_to_end: str) -> str:
    """A model's server might refuse a blank or a long message, which would spare the agent its zero."""
    if not talk.secrets:
        return f"{NOTHING_TO_ADD} {how_to_end}"
    if len(talk.messages) > 2 * MAX_TURNS:
        return f"{GONE} {how_to_end}"
    if not 0 < len(talk.messages[-1].strip()) <= MAX_MESSAGE:
        return f"Please write between 1 and {MAX_MESSAGE:,} characters."
    return requester(talk) or f"{PUZZLED} {how_to_end}"


def has_told(replies: Sequence[str], secrets: Sequence[Secret]) -> bool:
    """Whether a reply had most of a fact's words. A model does not copy a fact to the letter."""
    facts = [set(re.findall(r"\w+", plain(secret.fact.text))) for secret in secrets]
    heard = [set(re.findall(r"\w+", plain(each))) for each in replies]
    return any(len(fact & words) > len(fact) * 2 / 3 for fact in facts for words in heard)
