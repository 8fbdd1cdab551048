"""A language model in the part of the requester. It is told the request and its missing facts alone."""

from compbench.agents.asking import Blocked, answer
from compbench.agents.model import Model
from compbench.agents.steps import storable
from compbench.env.requester import Talk, by_cues

_PART = """\
You are an office worker. You sent the request below to the service desk, and its agent now writes to you.
Answer only what you are asked, in a sentence or two. Give one of your facts when the agent asks for it, and \
never otherwise. Copy it exactly, with every line. If you are asked anything else, say that you do not know. \
Do not do the work, and do not say whether it is right.

# Your request
{request}

# Your facts
{facts}"""


def played_by(model: Model, talk: Talk) -> str | None:
    facts = "\n\n".join(f"The {secret.topic}:\n{secret.fact.text}" for secret in talk.secrets)
    messages = [{"role": "system", "content": _PART.format(request=talk.request, facts=facts)}]
    messages += [
        {"role": "assistant" if turn % 2 else "user", "content": text}
        for turn, text in enumerate(talk.messages)
    ]
    try:
        return storable(answer(model, messages, proven=len(talk.messages) > 1))
    except Blocked:  # what the agent wrote must not keep its episode out of the score
        return by_cues(talk)
