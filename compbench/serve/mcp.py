"""The toolbox, for a client of the Model Context Protocol."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from compbench.serve.episode import RemoteEpisode
from compbench.serve.toolbox import Answer, Declaration, call, goal_of, tools_for

Context = ServerRequestContext[Any, Any]
Given = TypeVar("Given")

# Every client is sent these as it connects, so they cannot hold the goal: to be told it is to have begun.
INSTRUCTIONS = (
    "These tools are for one piece of work in a company's application. Call get_goal first: it gives the "
    "request, and says how to end. Your steps are limited, and a call that fails costs one too."
)
_GET_GOAL = Declaration(
    "get_goal",
    "Read the request that you are to carry out with these tools. Call this first. It costs no step.",
    {"type": "object", "properties": {}},
    "reads",
)
_PROMPT = types.Prompt(name="goal", description="The request that you are to carry out with the tools.")


@dataclass(frozen=True)
class Seat:
    """What a client may play."""

    tools: Sequence[Declaration]
    episode: Callable[[], RemoteEpisode]
    """It may begin the episode, so it is called only for the goal or for a tool."""
    turn: CapacityLimiter

    @classmethod
    def at(cls, episode: RemoteEpisode) -> "Seat":
        return cls(tools_for(episode.settings, episode.job.task), lambda: episode, episode.turn)

    async def play(self, deed: Callable[[RemoteEpisode], Given]) -> Given:
        try:
            return await to_thread.run_sync(lambda: deed(self.episode()), limiter=self.turn)
        except HTTPException as fault:
            # A result with isError would tell a model that the mistake was its own.
            raise MCPError(types.INTERNAL_ERROR, fault.detail) from None


def mcp_server(seat_of: Callable[[Context], Seat]) -> Server[Any]:
    """The SDK's low-level server leaves the checking of arguments to us, so a wrong call can cost a step."""

    async def list_tools(context: Context, _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_listed(tool) for tool in (_GET_GOAL, *seat_of(context).tools)])

    async def call_tool(context: Context, wanted: types.CallToolRequestParams) -> types.CallToolResult:
        seat, name = seat_of(context), wanted.name
        if name == _GET_GOAL.name:
            return _result(await seat.play(_goal))
        answer = await seat.play(partial(call, name=name, arguments=wanted.arguments or {}))
        if name not in (names := [tool.name for tool in seat.tools]):
            known = ", ".join([_GET_GOAL.name, *names])
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {name[:60]!r}. The tools are {known}.")
        return _result(answer)

    async def list_prompts(*_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[_PROMPT])

    async def get_prompt(context: Context, wanted: types.GetPromptRequestParams) -> types.GetPromptResult:
        if wanted.name != _PROMPT.name:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is {_PROMPT.name!r}.")
        goal = types.TextContent(text=(await seat_of(context).play(_goal)).text)
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=goal)])

    return Server(
        "compbench",
        version=version("compbench"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )


def _goal(episode: RemoteEpisode) -> Answer:
    return Answer(goal_of(episode), failed=episode.view.status != "running")


def _listed(tool: Declaration) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=tool.effect == "reads",
        destructive_hint=tool.effect == "destroys",
        open_world_hint=False,
    )
    return types.Tool(
        name=tool.name, description=tool.description, input_schema=tool.schema, annotations=hints
    )


def _result(answer: Answer) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(text=answer.text)]
    if answer.png:
        content.append(types.ImageContent(data=b64encode(answer.png).decode(), mime_type="image/png"))
    return types.CallToolResult(content=content, is_error=answer.failed)
