"""What a sample's transcript tells: what its model said and used, and whose fault its end was."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from inspect_ai.event import CompactionEvent, ErrorEvent, Event, ModelEvent, SampleLimitEvent
from inspect_ai.model import ContentReasoning, ContentText

from compbench.agents.keys import without_written_keys
from compbench.agents.server_errors import Defect, Fault, fault_of
from compbench.agents.usage import Usage
from compbench.runs.format import Status

DEFECTS = {"max_tokens": Defect.CUT_OFF, "content_filter": Defect.FILTERED}
"""By Inspect's reason for the end of a reply."""
_CANCELLED = ("CancelledError(", "Cancelled(")


@dataclass(frozen=True)
class End:
    status: Status
    """`error` if it is no fault of the agent's."""
    cause: str

    @property
    def stored_cause(self) -> str:
        """A server may quote its key, and each of Inspect's providers has a variable of its own."""
        return without_written_keys(self.cause)


def usage_in(request: ModelEvent) -> Usage:
    """Inspect's input tokens leave out the cached ones, and ours include them."""
    seconds = round(request.working_time or 0, 3)
    if not (used := request.output.usage):
        return Usage(prompt_tokens=None, completion_tokens=None, seconds=seconds)
    read, written = used.input_tokens_cache_read, used.input_tokens_cache_write
    return Usage(
        prompt_tokens=used.input_tokens + (read or 0) + (written or 0),
        completion_tokens=used.output_tokens,
        cached_tokens=read,
        cache_write_tokens=written,
        seconds=seconds,
        cost=used.total_cost,
    )


def reasoning_in(request: ModelEvent) -> str:
    """Its thinking, or the summary of thinking that is encrypted, and what it wrote beside its calls."""
    content = request.output.message.content
    parts = [content] if isinstance(content, str) else map(_readable, content)
    return "\n".join(filter(None, map(str.strip, parts)))


def _readable(part: object) -> str:
    if isinstance(part, ContentReasoning):
        return (part.summary or "") if part.redacted else part.reasoning
    return part.text if isinstance(part, ContentText) else ""


def was_cancelled(request: ModelEvent) -> bool:
    return "model call cancelled" in (request.error or "")


def end_in(events: Sequence[Event], request: ModelEvent | None) -> End | None:
    """What stopped the solver, if that shows. `request` is the last that was not cancelled.

    An error is not among the events if Inspect is going to try the sample again.
    """
    error = next((event.error.message for event in events if isinstance(event, ErrorEvent)), None)
    limits = [event for event in events if isinstance(event, SampleLimitEvent)]
    if error and (error.startswith(_CANCELLED) or any(limit.type == "operator" for limit in limits)):
        return End("error", "The evaluation was stopped.")
    if request and request.error:  # before the limits, as time may run out while Inspect retries
        return _after_a_failed(request.error)
    if request and request.output.choices and request.output.stop_reason == "model_length":
        return End("context_overflow", request.output.completion)
    if limits:
        return End("timeout" if limits[-1].type in ("time", "working") else "step_limit", limits[-1].message)
    for event in events:
        if isinstance(event, CompactionEvent) and (cause := (event.metadata or {}).get("error")):
            return End("context_overflow", cause)
    return End("agent_error", error) if error else None


def _after_a_failed(request: str) -> End:
    """Inspect knows few servers' words for an overflow, or for a reply that could not be parsed."""
    status = re.search(r"Error code: (\d{3})", request)
    fault = fault_of(int(status[1]) if status else 500, request)
    if fault == Fault.OVERFLOW:
        return End("context_overflow", request)
    return End("agent_error" if isinstance(fault, Defect) else "error", request)
