"""The agent that is a language model. In the browser its notes and earlier actions are its memory."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from browsergym.utils.obs import flatten_axtree_to_str
from PIL import Image

from compbench.agents.asking import ask
from compbench.agents.conversation import Exchange, conversation, exchange, fitted
from compbench.agents.faults import Lapse
from compbench.agents.model import Model, ModelRefusal, Usage, picture_part
from compbench.agents.prompt import BudgetTooSmall, Form, Turn, prompt
from compbench.agents.reading import move_in, moves_in
from compbench.agents.replies import Reply
from compbench.agents.steps import Act, Observation, reply_in
from compbench.env.pictures import png
from compbench.env.tools.calls import declarations
from compbench.errors import ServerError


def _asker(model: Model, tools: Sequence[Any] = ()) -> Callable[[Sequence[Any]], Reply]:
    """Asks for an episode's replies. One rejected request may be the model's doing, and two are not."""
    last: Reply | None = None

    def ask_next(messages: Sequence[Any]) -> Reply:
        nonlocal last
        before, last = last, ask(model, messages, proven=last is not None, tools=tools)
        if before and before.lapse == last.lapse == Lapse.REJECTED:
            raise ServerError(f"{model.base_url} keeps rejecting the request: {last.cause}")
        return last

    return ask_next


def play(model: Model, observation: Observation, step: Act) -> NoReturn:
    history, form, ask_next = list[Turn](), Form(model.prompt_tokens, model.compact), _asker(model)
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
        reply, heard = ask_next(messages), len(observation["chat_messages"])
        move = move_in(reply)
        observation = step(move, reply.usage)
        response = observation["last_action_error"] or reply_in(observation, after=heard)
        history.append(Turn.of(move, tree, response))


def play_with_tools(model: Model, observation: Observation, step: Act) -> NoReturn:
    goal, history, ask_next = observation["goal"], list[Exchange](), _asker(model, declarations())
    while True:
        try:
            messages = conversation(goal, fitted(goal, history, model.prompt_tokens))
        except BudgetTooSmall as error:
            raise ModelRefusal(f"{error} Raise --prompt-tokens.") from None
        reply = ask_next(messages)
        usage = reply.usage
        for place, move in enumerate(moves_in(reply)):
            history.append(exchange(move, step(move, usage)["result"], reply.message, place))
            usage = Usage(prompt_tokens=0, completion_tokens=0, seconds=0)


def _with_picture(request: str, picture: bytes) -> list[dict[str, Any]]:
    return [{"type": "text", "text": request}, picture_part(picture)]
