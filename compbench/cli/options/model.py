"""The options of `--agent llm`."""

import os
from dataclasses import dataclass
from typing import Annotated

from typer import Option

from compbench.agents.extra_body import checked_body
from compbench.agents.keys import ANTHROPIC_KEY, KEY
from compbench.agents.model import REPLY_SECONDS, REPLY_TOKENS, Api, Model, Points, default_budget, key_for
from compbench.agents.vendors import interfaces
from compbench.agents.vendors.interfaces import INTERFACES, require_playable
from compbench.cli.options import YEAR, Compact, checked_url
from compbench.env.browser import Observe
from compbench.errors import UsageError
from compbench.runs.format import Settings

_SERVER = f"For llm: the server, or by default the vendor's of --api. The key is {KEY} or {ANTHROPIC_KEY}."
_PROMPT = (
    f"For llm: the most in a prompt. By default {default_budget(False):,}, or {default_budget(True):,} if it "
    f"is compact, or {interfaces.PROMPT_TOKENS:,} with a vendor's --api."
)
_REPLY = (
    f"For llm: the most in a reply. By default {REPLY_TOKENS:,}, "
    f"or {interfaces.REPLY_TOKENS:,} with a vendor's --api."
)
_TIMEOUT = (
    f"For llm: seconds for a reply. By default {REPLY_SECONDS}, "
    f"or {interfaces.REPLY_SECONDS} with a vendor's --api."
)


@dataclass(frozen=True)
class ModelOptions:
    model: Annotated[str | None, Option(help="For llm: the model's name on its server.")] = None
    base_url: Annotated[str | None, Option(help=_SERVER)] = None
    api: Annotated[Api, Option(help="For llm: chat completions, or a vendor's own interface.")] = "chat"
    compact: Compact = False
    prompt_tokens: Annotated[int | None, Option(min=1, help=_PROMPT)] = None
    reply_tokens: Annotated[int | None, Option(min=1, help=_REPLY)] = None
    temperature: Annotated[float | None, Option(min=0, max=2, help="For llm: by default the server's.")] = (
        None
    )
    model_timeout: Annotated[int | None, Option(min=1, max=YEAR, help=_TIMEOUT)] = None
    points: Annotated[Points, Option(help="For llm: pixels, or a grid of 0 to 1000.")] = "pixels"
    picture_width: Annotated[
        int | None, Option(min=100, max=2560, help="For llm: scale screenshots to this width.")
    ] = None
    reasoning_effort: Annotated[str | None, Option(help="For llm: such as low or high.")] = None
    extra_body: Annotated[str | None, Option(help="For llm: a JSON object of more fields to send.")] = None

    @property
    def observe(self) -> Observe:
        """What the run's agent sees in the browser if nothing is said."""
        if self.api != "chat":
            return INTERFACES[self.api].observe
        return "text" if self.model else "full"

    def chosen(self) -> Model | None:
        if self == ModelOptions():
            return None
        if not (self.model and (self.base_url or self.api != "chat")):
            raise UsageError("--agent llm and its options need --model, and --base-url or a vendor's --api.")
        if self.reasoning_effort is not None and not self.reasoning_effort.isidentifier():
            raise UsageError("--reasoning-effort is one word, such as low or high.")
        prompt_tokens, reply_tokens, timeout = (
            (default_budget(self.compact), REPLY_TOKENS, REPLY_SECONDS)
            if self.api == "chat"
            else (interfaces.PROMPT_TOKENS, interfaces.REPLY_TOKENS, interfaces.REPLY_SECONDS)
        )
        return Model(
            name=self.model,
            base_url=self._address(),
            prompt_tokens=self.prompt_tokens or prompt_tokens,
            reply_tokens=self.reply_tokens or reply_tokens,
            temperature=self.temperature,
            timeout=self.model_timeout or timeout,
            compact=self.compact,
            api=self.api,
            points=self.points,
            picture_width=self.picture_width,
            reasoning_effort=self.reasoning_effort,
            extra_body=None if self.extra_body is None else checked_body(self.extra_body),
        )

    def check(self, settings: Settings) -> None:
        """Refuse what does not go with the way in which the episodes are played."""
        if self.api != "chat":
            require_playable(self.api, settings.mode, settings.observe)
            if self.compact or self.points != "pixels":
                raise UsageError(f"--compact and --points are for the chat agent, not for --api {self.api}.")
        if settings.observe == "text" and (self.picture_width or self.points != "pixels"):
            remedy = "Leave them out, or in the browser use --observe screenshot or full."
            raise UsageError(f"--points and --picture-width need a screenshot. {remedy}")

    def _address(self) -> str:
        if self.api == "chat":
            return checked_url(self.base_url or "")
        service, key = INTERFACES[self.api].service, key_for(self.api)
        if self.base_url is None and not os.environ.get(key, "").strip():
            raise UsageError(f"--api {self.api} needs a key. Set {key}.")
        url = service.base_url if self.base_url is None else self.base_url
        return service.address(checked_url(url, key=key))
