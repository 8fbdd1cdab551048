"""The colleague who made the request. They answer messages, and know nothing of the world or the grader."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from compbench.work.answers import plain
from compbench.work.ending import NOTHING_TO_ADD
from compbench.work.gaps import Secret

MAX_TURNS = 10
GONE = "I have to go, and can answer nothing more."

_SENTENCE = re.compile(r"[^.!?\n]+\??")
# "There is no serial. Could you send it?" is one plea.
_BEFORE_A_PRONOUN = re.compile(r"[.!\n](?=[^.!?\n]{0,200}\b(?:it|them|those|one)\b)")
_ASKING = re.compile(
    r"\?|^(?:what|which|who|whom|when|where|how)\b|\b(?:please|kindly|tell|give|send|provide|confirm|share|"
    r"specify|clarify|supply|advise|need|needs|require|missing|know|unclear|waiting)\b"
)
_DECLINING = re.compile(
    r"(?:n['\u2019]t|\bnot|\bno|\bno longer) (?:need|require)\b|\balready (?:have|know)\b"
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
    """Gives each fact that a question or a plea names, by a word that begins with one of its cues."""
    message = _BEFORE_A_PRONOUN.sub(",", talk.messages[-1].replace("_", " "))
    sentences = map(plain, _SENTENCE.findall(message))
    asked = "\n".join(each for each in sentences if _ASKING.search(each) and not _DECLINING.search(each))
    told = [
        f"Here is what I have on the {secret.topic}:\n{secret.fact.text}"
        for secret in talk.secrets
        if any(re.search(rf"\b{re.escape(plain(cue))}", asked) for cue in secret.cues)
    ]
    return "\n".join(told) or None


def reply(requester: Requester, talk: Talk, how_to_end: str) -> str:
    if not talk.secrets:
        return f"{NOTHING_TO_ADD} {how_to_end}"
    if len(talk.messages) > 2 * MAX_TURNS:
        return f"{GONE} {how_to_end}"
    return requester(talk) or f"If you lack a detail, ask me for it by name. {how_to_end}"
