"""The agent that is a language model, with its own notes and its earlier actions for a memory."""

import base64
from typing import Any, NoReturn

from browsergym.utils.obs import flatten_axtree_to_str
from PIL import Image

from compbench.agents.model import Model, ModelRefusal, ask
from compbench.agents.prompt import BudgetTooSmall, Form, Turn, prompt, read_move
from compbench.agents.steps import Act, Observation, reply_in, storable
from compbench.env.pictures import png


def play(model: Model, observation: Observation, step: Act) -> NoReturn:
    history, form = list[Turn](), Form(model.prompt_tokens, model.compact)
    while True:
        tree = flatten_axtree_to_str(observation["axtree_object"]) if "axtree_object" in observation else None
        picture = png(Image.fromarray(observation["screenshot"])) if "screenshot" in observation else None
        try:
            instructions, request = prompt(observation["goal"], history, tree, bool(picture), form)
        except BudgetTooSmall as error:
            raise ModelRefusal(f"{error} Raise --prompt-tokens.") from None
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": _with_picture(request, picture) if picture else request},
        ]
        reply, heard = ask(model, messages, proven=bool(history)), len(observation["chat_messages"])
        move = read_move(storable(reply.text))
        observation = step(move, reply.usage)
        response = observation["last_action_error"] or reply_in(observation, after=heard)
        history.append(Turn.of(move, tree, response))


def _with_picture(request: str, picture: bytes) -> list[dict[str, Any]]:
    url = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
    return [{"type": "text", "text": request}, {"type": "image_url", "image_url": {"url": url}}]
