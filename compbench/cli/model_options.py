"""The options of `--agent llm`."""

from dataclasses import dataclass
from typing import Annotated

from typer import Option

from compbench.agents.model import KEY, REPLY_SECONDS, REPLY_TOKENS, Api, Model, Points, default_budget
from compbench.cli.options import YEAR, Compact, PromptTokens, checked_url
from compbench.env.browser import Observe
from compbench.errors import UsageError


@dataclass(frozen=True)
class ModelOptions:
    model: Annotated[str | None, Option(help="For llm: the model's name on its server.")] = None
    base_url: Annotated[str | None, Option(help=f"For llm: the server. The key is {KEY}.")] = None
    api: Annotated[Api, Option(help="For llm: chat completions, or a vendor's own interface.")] = "chat"
    compact: Compact = False
    prompt_tokens: PromptTokens = None
    reply_tokens: Annotated[int, Option(min=1, help="For llm: the most in a reply.")] = REPLY_TOKENS
    temperature: Annotated[float | None, Option(min=0, max=2, help="For llm: by default the server's.")] = (
        None
    )
    model_timeout: Annotated[
        int | None, Option(min=1, max=YEAR, help=f"For llm: seconds for a reply. By default {REPLY_SECONDS}.")
    ] = None
    points: Annotated[Points, Option(help="For llm: pixels, or a grid of 0 to 1000.")] = "pixels"
    picture_width: Annotated[int | None, Option(help="For llm: scale screenshots to this width.")] = None
    reasoning_effort: Annotated[str | None, Option(help="For llm: such as low or high.")] = None
    extra_body: Annotated[str | None, Option(help="For llm: a JSON object of more fields to send.")] = None

    @property
    def observe(self) -> Observe:
        """What the run's agent sees in the browser if nothing is said."""
        return "text" if self.model else "full"

    def chosen(self) -> Model | None:
        if self == ModelOptions():
            return None
        if not (self.model and self.base_url):
            raise UsageError("--model and --base-url go together, as do the other options for --agent llm.")
        return Model(
            name=self.model,
            base_url=checked_url(self.base_url),
            prompt_tokens=self.prompt_tokens or default_budget(self.compact),
            reply_tokens=self.reply_tokens,
            temperature=self.temperature,
            timeout=self.model_timeout or REPLY_SECONDS,
            compact=self.compact,
            api=self.api,
            points=self.points,
            picture_width=self.picture_width,
            reasoning_effort=self.reasoning_effort,
            extra_body=self.extra_body,
        )
