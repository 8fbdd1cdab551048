"""The agent that is a language model, with its own notes and its earlier actions for a memory."""

from typing import NoReturn

from browsergym.utils.obs import flatten_axtree_to_str
from PIL import Image

from compbench.agents.model import Model, ModelRefusal, ask
from compbench.agents.prompt import BudgetTooSmall, Turn, prompt, read_move
from compbench.agents.steps import Observation, Step, reply_in, storable
from compbench.env.pictures import png


def play(model: Model, observation: Observation, step: Step) -> NoReturn:
    history: list[Turn] = []
    while True:
        tree = flatten_axtree_to_str(observation["axtree_object"]) if "axtree_object" in observation else None
        picture = png(Image.fromarray(observation["screenshot"])) if "screenshot" in observation else None
        try:
            messages = prompt(observation["goal"], history, tree, picture, model.prompt_tokens)
        except BudgetTooSmall as error:
            raise ModelRefusal(f"{error} Raise --prompt-tokens.") from None
        reply, heard = ask(model, messages), len(observation["chat_messages"])
        move = read_move(storable(reply.text))
        observation = step(move.action, move.reasoning, move.notes, reply.usage)
        history.append(Turn(move, observation["last_action_error"] or reply_in(observation, after=heard)))
