"""One sample's episode. It follows the transcript, so that its steps are the same under any solver."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from anyio import Lock, to_thread
from inspect_ai.event import Event, ModelEvent, ToolEvent
from inspect_ai.log import transcript

from compbench.agents.between_steps import TOO_MANY_LOOKS, SinceLastStep, lost_step
from compbench.agents.model import without_thought
from compbench.agents.parsing import moves_in
from compbench.agents.prompt import NO_ACTION
from compbench.agents.response_bodies import Reply
from compbench.agents.usage import Usage
from compbench.env.tools.calls import split_call
from compbench.harnesses.inspect.evaluation import Evaluation
from compbench.harnesses.inspect.events import DEFECTS, End, end_in, reasoning_in, usage_in, was_cancelled
from compbench.runs.booking import Booking
from compbench.runs.format import Job
from compbench.serve.episode import RemoteEpisode
from compbench.serve.toolbox import Answer, call, tools_for
from compbench.task.move import Move

_LEFT = End("agent_error", "The solver stopped before the episode had ended.")
_NO_TOOLS = "The solver gave its model none of the episode's tools. Pass it `tools=[episode_tools()]`."

T = TypeVar("T")


class Play:
    def __init__(self, evaluation: Evaluation, job: Job) -> None:
        """It blocks while the instance is staged."""
        self._evaluation, settings = evaluation, evaluation.folder.manifest.settings
        self._usages = list[Usage]()
        self.episode = RemoteEpisode(Booking(settings, job, partial(evaluation.end, job, self._usages)))
        self.tools = tools_for(settings, job.task)
        self._names, self._lock = {tool.name for tool in self.tools}, Lock()
        self._events_read, self._pending = 0, list[Event]()
        self._request: ModelEvent | None = None
        self._offered = set[str]()
        """The tools of the latest request that had ours among them."""
        self._since = SinceLastStep()
        self._is_uncounted = False
        """Whether the latest turn has had neither a step nor a look, as when it calls a solver's tools."""

    @property
    def is_over(self) -> bool:
        return self.episode.state.status != "running"

    async def call(self, name: str, arguments: Mapping[str, Any]) -> Answer:
        async with self._lock:
            await self._catch_up(self._new_events())
            steps = self.episode.state.steps
            answer = await self._call(name, arguments)
            if self.episode.state.steps == steps:
                await self._look()
            return answer

    async def catch_up(self) -> Answer | None:
        """Between turns. It takes the steps that reached no tool, and gives what the model should be told."""
        async with self._lock:
            answer = await self._catch_up(self._new_events())
            return await self._look() if self._is_uncounted else answer

    async def end(self) -> None:
        """The solver has stopped. Unless the episode is over, it is graded as it stands, or is lost."""
        async with self._lock:
            events = self._new_events()
            requests = [it for it in events if isinstance(it, ModelEvent) and not was_cancelled(it)]
            if end := end_in(events, [self._request, *requests][-1]):
                for request in requests:  # what came after a limit is paid for, but is not played
                    self._hear(request)
            else:
                await self._catch_up(events)
            end = self._explained(end or _LEFT)
            if end.status == "error":
                await self._in_turn(partial(self.episode.lose, end.stored_cause))
            else:
                await self._in_turn(partial(self.episode.fail, end.status, end.stored_cause))

    def _explained(self, end: End) -> End:
        if self._request and not self._offered and end.status != "error":
            return End(end.status, f"{_NO_TOOLS} {end.cause}")
        return end

    def _new_events(self) -> Sequence[Event]:
        """One that is still under way is given once it has ended."""
        history = transcript().history
        events = [*self._pending, *history.events_from(self._events_read)]
        self._events_read, self._pending = history.event_count, [event for event in events if event.pending]
        return [event for event in events if not event.pending]

    async def _catch_up(self, events: Sequence[Event]) -> Answer | None:
        answer = None
        for event in events:
            if isinstance(event, ModelEvent) and self._hear(event) and not event.output.message.tool_calls:
                answer = await self._say(event)
            elif isinstance(event, ToolEvent) and event.error and self._was_rejected(event):
                await self._lose_a_step(f"Inspect rejected a call of {event.function}: {event.error.message}")
        return answer

    def _hear(self, request: ModelEvent) -> bool:
        """Whether it is a turn of the agent's, unlike a summary or a plan, which have no tools."""
        if was_cancelled(request):
            return False
        self._request, offered = request, {tool.name for tool in request.tools}
        if is_turn := bool(offered & self._names):
            self._offered = offered
        if request.error or request.output.empty or request.output.stop_reason == "model_length":
            return False
        self._usages.append(usage := usage_in(request))
        self._since.hear(usage, reasoning_in(request) if is_turn else "")
        self._is_uncounted |= is_turn
        return is_turn

    def _was_rejected(self, call: ToolEvent) -> bool:
        """The solver's own tools cost no step, even when they fail."""
        is_ours = call.function in self._names or call.function not in self._offered
        return bool(self._offered and is_ours and call.error and call.error.type == "parsing")

    async def _say(self, request: ModelEvent) -> Answer:
        """Text with no call is a message to the requester, as it is from the LLM agent."""
        text, defect = request.output.message.text, DEFECTS.get(request.output.stop_reason)
        (move,) = moves_in(Reply(text, usage_in(request), defect=defect))
        if move.action.startswith(NO_ACTION):
            return await self._lose_a_step(move.action.removeprefix(NO_ACTION))
        if self.episode.settings.mode == "browser":
            return await self._call("send_msg_to_user", {"text": without_thought(text)})
        name, arguments = split_call(move.action)
        return await self._call(name, arguments or {})

    async def _call(self, name: str, arguments: Mapping[str, Any]) -> Answer:
        return await self._step(
            lambda why, usage: call(self.episode, name, arguments, reasoning=why, usage=usage)
        )

    async def _look(self) -> Answer | None:
        self._is_uncounted = False
        return None if self._since.look() else await self._lose_a_step(TOO_MANY_LOOKS)

    async def _lose_a_step(self, cause: str) -> Answer:
        comment = lost_step(cause)
        if not self.is_over:
            await self._step(lambda why, usage: self.episode.act(Move(comment, why), usage))
        return Answer(comment, failed=True)

    async def _step(self, take: Callable[[str, Usage | None], T]) -> T:
        """The reasoning and usage since the last step go with the next, as a look at the page stores none."""
        steps = self.episode.state.steps
        taken = await self._in_turn(partial(take, self._since.reasoning, self._since.usage))
        if self.episode.state.steps > steps:
            self._since, self._is_uncounted = SinceLastStep(), False
            self._evaluation.has_acted = True
        return taken

    async def _in_turn(self, work: Callable[[], T]) -> T:
        return await to_thread.run_sync(work, limiter=self.episode.turn)
