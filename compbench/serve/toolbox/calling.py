"""One call of a tool, as the steps that it stands for."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import HTTPException

from compbench.agents.between_steps import lost_step
from compbench.agents.usage import Usage
from compbench.env.actions import ActionError
from compbench.env.tools.calls import spell_call, validated
from compbench.serve.episode import RemoteEpisode
from compbench.serve.toolbox.browser_tool import BrowserTool
from compbench.serve.toolbox.catalogue import browser_tools
from compbench.serve.toolbox.looking import TakeScreenshot
from compbench.serve.toolbox.results import in_sections, in_the_tools_words
from compbench.task.move import Move


@dataclass(frozen=True)
class Answer:
    text: str
    png: bytes | None = None
    failed: bool = False


class _Over(Exception):
    """The episode has ended, so the rest of the call is left undone."""


class _Player:
    """Takes the steps of one call. The model's reasoning and usage go with the first of them."""

    def __init__(self, episode: RemoteEpisode, reasoning: str, usage: Usage | None) -> None:
        self._episode, self._reasoning, self._usage = episode, reasoning, usage
        self.view = episode.view

    def take(self, action: str) -> None:
        move, usage = Move(action, self._reasoning), self._usage
        self._reasoning, self._usage = "", None
        self.view = self._episode.act(move, usage)
        if self.view.status != "running":
            raise _Over

    def lose_a_step(self, why: str) -> None:
        self.take(lost_step(why))

    def do(self, action: str, *arguments: object, **options: object) -> None:
        written = [*map(_literal, arguments), *(f"{name}={it!r}" for name, it in options.items())]
        self.take(f"{action}({', '.join(written)})")
        if error := self.view.last_action_error:
            raise ActionError(in_the_tools_words(error))


def _literal(value: object) -> str:
    return repr(value).removesuffix(".0")


def goal_of(episode: RemoteEpisode) -> str:
    """What to ask of a model that has these tools."""
    view = episode.view
    if _is_over(episode) or not view.goal:
        return _over(episode.view.status)
    if view.application_url:
        return f"{view.goal}\n\nWork in your own browser. The application is at {view.application_url}"
    return view.goal


def call(
    episode: RemoteEpisode,
    name: str,
    arguments: Mapping[str, Any],
    *,
    reasoning: str = "",
    usage: Usage | None = None,
) -> Answer:
    """It blocks, and the caller holds `episode.turn` if calls can overlap.

    A call of no tool, or with wrong arguments, fails and costs a step. A tool that only looks at the page
    takes no step, and so stores no reasoning or usage. A fault of the harness is raised, as an
    `HTTPException` whose detail the agent may be told.
    """
    player, with_tools = _Player(episode, reasoning, usage), episode.state.mode == "tools"
    try:
        if not _is_over(episode):
            if with_tools:
                return _in_tool_mode(player, name, arguments)
            return _in_the_browser(episode, player, name, arguments)
    except _Over:
        status = player.view.status
        return Answer(json.dumps({"status": status}) if with_tools else f"### Result\n{_over(status)}")
    except HTTPException:
        if not _is_over(episode):  # it may have expired meanwhile
            raise
    said = _over(episode.state.status)
    return Answer(json.dumps({"error": said}) if with_tools else f"### Error\n{said}", failed=True)


def _is_over(episode: RemoteEpisode) -> bool:
    """A fault of the harness is raised at every call, so that none of them reads as the agent's mistake."""
    if (status := episode.view.status) == "error":
        raise HTTPException(502, "The episode is over with no score, through no fault of yours.")
    return status != "running"


def _over(status: str) -> str:
    return f"The episode is over ({status})."


def _in_tool_mode(player: _Player, name: str, arguments: Mapping[str, Any]) -> Answer:
    player.take(spell_call(name if name.isidentifier() else json.dumps(name), arguments))
    return Answer(player.view.result or "", failed=bool(player.view.last_action_error))


def _in_the_browser(
    episode: RemoteEpisode, player: _Player, name: str, arguments: Mapping[str, Any]
) -> Answer:
    tools = browser_tools(episode.settings)
    try:
        tool = _read(tools, name, arguments)
    except ActionError as error:
        if not (name in tools and tools[name].free):
            player.lose_a_step(str(error))
        return Answer(in_sections(player.view, error=str(error)), failed=True)
    steps_left, result, complaint = player.view.steps_left, None, None
    try:
        result = tool.run(player)
    except ActionError as error:
        complaint = str(error)
    # Whatever is done to the page is followed by the page, in the cheapest form that the agent may see.
    shows_page = result is None and (not complaint or player.view.steps_left != steps_left)
    pictured = isinstance(tool, TakeScreenshot) or (shows_page and episode.settings.observe == "screenshot")
    text = in_sections(player.view, error=complaint, result=result, snapshot=shows_page)
    return Answer(text, episode.screenshot() if pictured else None, failed=bool(complaint))


def _read(tools: Mapping[str, type[BrowserTool]], name: str, arguments: Mapping[str, Any]) -> BrowserTool:
    if name not in tools:
        raise ActionError(f"There is no tool {name[:60]!r}. The tools are {', '.join(tools)}.")
    return validated(name, tools[name], arguments)
