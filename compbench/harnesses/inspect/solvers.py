"""What a solver is given: the goal and the episode's tools. And the solver that plays by default."""

import base64
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from anyio import to_thread
from inspect_ai.agent import AgentPrompt, AgentState, as_solver, react
from inspect_ai.hooks import BeforeModelGenerate, Hooks, hooks
from inspect_ai.model import ChatMessageUser, CompactionSummary, ContentImage, ContentText
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef, ToolError, ToolParams, ToolResult, ToolSource
from inspect_ai.util import LimitExceededError

from compbench.agents.conversation import INSTRUCTIONS
from compbench.errors import UsageError
from compbench.harnesses.inspect.evaluation import EVALUATION, job_of
from compbench.harnesses.inspect.play import Play
from compbench.harnesses.inspect.scoring import PLAYS
from compbench.serve.toolbox import Answer, Declaration, call, goal_of

_IN_THE_BROWSER = """\
You work in a company's web application, through a browser's tools. Each action is answered with the page as \
it then is. Use only what the latest page shows, as refs and positions change."""
_SUMMARY = """\
You will go on with this job, and all of this conversation but the request will be gone. Write what you \
need: the rules that apply, word for word where they are exact, what is done, what is waiting and for what, \
the names and numbers of records, and what you were about to do.

{addendums}"""


@dataclass(frozen=True)
class _Solving:
    play: Play
    tools: Sequence[Tool]


_SOLVING = ContextVar[_Solving]("solving")
"""A sample's solvers have it, and its scorers do not."""


@solver
def begin_episode() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        evaluation, job = EVALUATION.get(), job_of(state.metadata, state.epoch)
        if job in evaluation.results or job in evaluation.false_starts:  # it gets no second chance
            state.completed = True
            return state
        PLAYS[state.uuid] = play = await to_thread.run_sync(Play, evaluation, job)
        state.tools = tools = [_tool(declaration, play, state) for declaration in play.tools]
        _SOLVING.set(_Solving(play, tools))
        state.messages = [ChatMessageUser(content=goal_of(play.episode), source="input")]
        if (settings := play.episode.settings).mode == "browser":
            look = "browser_take_screenshot" if settings.observe == "screenshot" else "browser_snapshot"
            page = await to_thread.run_sync(call, play.episode, look, {})
            state.messages.append(ChatMessageUser(content=_content(page)))
        return state

    return solve


@solver
def clerk(context: int | float = 0.8) -> Solver:
    """Inspect's ReAct agent. It summarises once a prompt has so many tokens, or that share of the most."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        with_tools = _solving().play.episode.settings.mode == "tools"
        agent = react(
            prompt=AgentPrompt(INSTRUCTIONS if with_tools else _IN_THE_BROWSER, None, None, None),
            tools=[episode_tools()],
            submit=False,
            on_continue=until_the_end,
            compaction=CompactionSummary(threshold=context, prompt=_SUMMARY),
        )
        return await as_solver(agent)(state, generate)

    return solve


def episode_tools() -> ToolSource:
    """The tools of whichever sample is being solved, for agents, which are not given `state.tools`."""
    return _EpisodeTools()


async def until_the_end(state: AgentState) -> bool | str:
    """For `react`'s `on_continue`. It passes on the answer to a reply that had no call."""
    play = _solving().play
    answer = await play.catch_up()
    return not play.is_over and (answer.text if answer else True)


class _EpisodeTools(ToolSource):
    async def tools(self) -> list[Tool]:
        return list(_solving().tools)


@hooks(name="steps", description="Holds any solver of a compbench task to its episode's steps.")
class _Steps(Hooks):
    async def on_before_model_generate(self, data: BeforeModelGenerate) -> None:
        if not (solving := _SOLVING.get(None)):
            return
        await (play := solving.play).catch_up()
        if play.is_over:
            state = play.episode.state
            message = f"The episode is over ({state.status})."
            raise LimitExceededError("custom", value=state.steps, limit=state.max_steps, message=message)


def _solving() -> _Solving:
    if not (solving := _SOLVING.get(None)):
        raise UsageError("No episode has begun. This works only in the task compbench/run, with its setup.")
    return solving


def _tool(declaration: Declaration, play: Play, state: TaskState) -> Tool:
    async def execute(**kwargs: Any) -> ToolResult:  # by this signature Inspect passes arguments as they are
        answer = await play.call(declaration.name, kwargs)
        state.completed |= play.is_over
        if answer.failed and not answer.png:
            raise ToolError(answer.text)
        return _content(answer)

    parameters = ToolParams.model_validate(declaration.schema)
    # Inspect would cut a result at 16 kB, which is less than many a page.
    tool = ToolDef(
        execute, declaration.name, declaration.description, parameters, parallel=False, max_output=0
    )
    return tool.as_tool()


def _content(answer: Answer) -> str | list[Any]:
    if not answer.png:
        return answer.text
    picture = ContentImage(image=f"data:image/png;base64,{base64.b64encode(answer.png).decode()}")
    return [ContentText(text=answer.text), picture]
