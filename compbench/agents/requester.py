"""A language model in the part of the requester. It is told the request and its missing facts alone."""

from compbench.agents.model import Model, ask, without_thought
from compbench.agents.steps import storable
from compbench.env.requester import Talk

_PART = """\
You are an office worker. You sent the request below to the service desk, and its agent now writes to you.
Answer only what you are asked, in a sentence or two. Give one of your facts when the agent asks for it, and \
never otherwise. Copy it exactly, with every line. If you are asked anything else, say that you do not know. \
Do not do the work, and do not say whether it is right.

# Your request
{request}

# Your facts
{facts}"""


def played_by(model: Model, talk: Talk) -> str:
    facts = "\n\n".join(f"The {secret.topic}:\n{secret.fact.text}" for secret in talk.secrets)
    messages = [{"role": "system", "content": _PART.format(request=talk.request, facts=facts)}]
    messages += [
        {"role": "assistant" if turn % 2 else "user", "content": text}
        for turn, text in enumerate(talk.messages)
    ]
    return storable(without_thought(ask(model, messages, proven=len(talk.messages) > 1).text))
