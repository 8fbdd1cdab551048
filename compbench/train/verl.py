"""A pool as Parquet rows for verl, and the agent loop that plays them."""

from contextlib import closing
from pathlib import Path
from typing import Any
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from compbench.agents.conversation import Exchange, Message, calling, for_template
from compbench.agents.response_bodies import Function
from compbench.errors import ServerError, UsageError, missing_extra
from compbench.grading.verdict import Reward
from compbench.runs.files import new_file
from compbench.train.rollout import Exercise, Rollout, exercises

try:
    import verl  # noqa: F401
except ModuleNotFoundError as error:
    if error.name != "verl":
        raise
    raise missing_extra("verl", "compbench.train.verl") from None

from verl.experimental.agent_loop import AgentLoopBase, AgentLoopOutput
from verl.experimental.agent_loop.tool_parser import ToolParser
from verl.tools.schemas import OpenAIFunctionToolSchema
from verl.utils.profiler import simple_timer

__all__ = ["AgentLoop", "write_rows"]


def write_rows(pool: str | Path, out: str | Path, *, reward: Reward = "success") -> None:
    """A row for each member, for `data.train_files`."""
    write = new_file(Path(out), ".parquet")
    rows = [
        {
            "data_source": "compbench",
            "agent_name": "compbench",
            "prompt": prompt,
            "ability": "tools",
            "reward_model": {"style": "rule", "ground_truth": ""},
            "extra_info": {"index": index, **dict(exercise)},
        }
        for index, (exercise, prompt) in enumerate(exercises(pool, reward))
    ]
    pq.write_table(pa.Table.from_pylist(rows), content := pa.BufferOutputStream())
    write(content.getvalue().to_pybytes())


class AgentLoop(AgentLoopBase):
    """The ids that the model generated are kept as they are, and those of the results are masked."""

    async def run(self, sampling_params: dict[str, Any], **row: Any) -> AgentLoopOutput:
        exercise = Exercise(**row["extra_info"])
        with closing(Rollout(exercise)) as rollout:
            output = await self._play(rollout, sampling_params)
            verdict, output.reward_score = rollout.verdict(), rollout.reward()
        output.extra_fields["reward_extra_info"] = {
            "acc": float(verdict.success),
            "progress": verdict.progress,
        }
        return output

    async def _play(self, rollout: Rollout, sampling: dict[str, Any]) -> AgentLoopOutput:
        parser = ToolParser.get_tool_parser(self.rollout_config.multi_turn.format, self.tokenizer)
        if parser.stop_token_ids:
            stops = {*(sampling.get("stop_token_ids") or ()), *parser.stop_token_ids}
            sampling = sampling | {"stop_token_ids": sorted(stops)}
        messages, budget, request = rollout.prompt, self.rollout_config.response_length, uuid4().hex
        # For parsers that type arguments. They lose all that is nested, so the prompt has the declarations.
        schemas = [OpenAIFunctionToolSchema(**declaration) for declaration in rollout.tools]
        ids = prompt = await self._prompt(rollout)
        mask, logprobs = list[int](), list[float]() if sampling.get("logprobs") else None
        times, replies = dict[str, float](), list[Any]()
        while True:
            with simple_timer("generate_sequences", times):
                replies.append(reply := await self._generate(request, ids, sampling, budget - len(mask)))
            merged, mask, logprobs = await self.ct_merge_assistant_token(
                ids, reply.token_ids, mask, logprobs, None if logprobs is None else reply.log_probs
            )
            ids = merged.token_ids
            _, calls = await parser.extract_tool_calls(reply.token_ids, schemas)
            text = self.tokenizer.decode(reply.token_ids, skip_special_tokens=True)
            with simple_timer("tool_calls", times):
                played = rollout.play(text, [Function(name=c.name, arguments=c.arguments) for c in calls])
            if rollout.is_over:
                break
            asked, *results = _messages(played, first=len(messages))
            before, messages = [*messages, asked], [*messages, asked, *results]
            merged, longer, padded = await self.ct_merge_context_msg(
                before, messages, ids, mask, logprobs, tools=rollout.tools
            )
            if len(longer) >= budget:
                break
            ids, mask, logprobs = merged.token_ids, longer, padded
        # By these, verl knows how stale the rollout's weights are.
        versions = {"max_global_steps": reply.extra_fields.get("max_global_steps")}
        return AgentLoopOutput(
            prompt_ids=prompt,
            response_ids=ids[len(prompt) :],
            response_mask=mask,
            response_logprobs=logprobs,
            num_turns=2 * len(replies),
            metrics=times,
            extra_fields=replies[0].extra_fields | versions,
        )

    async def _prompt(self, rollout: Rollout) -> list[int]:
        """verl would cut off its start, which has the tools."""
        ids: list[int] = await self.ct_build_initial_tokens(rollout.prompt, tools=rollout.tools)
        if len(ids) >= (most := self.rollout_config.prompt_length):
            raise UsageError(
                f"{most:,} tokens do not hold the tools and the goal. Raise data.max_prompt_length."
            )
        return ids

    async def _generate(self, request: str, ids: list[int], sampling: dict[str, Any], room: int) -> Any:
        reply = await self.server_manager.generate(
            request_id=request, prompt_ids=ids, sampling_params=sampling | {"max_tokens": room}
        )
        if reply.stop_reason in ("abort", "aborted") or not reply.token_ids:
            raise ServerError("The model's server aborted the request, or generated nothing.")
        return reply


def _messages(played: list[Exchange], first: int) -> list[Message]:
    """One reply's calls, and then their results."""
    calls = [for_template(calling(each.move, n))["tool_calls"][0] for n, each in enumerate(played, first)]
    results = (
        {"role": "tool", "tool_call_id": call["id"], "name": call["function"]["name"], "content": each.result}
        for call, each in zip(calls, played, strict=True)
    )
    return [{"role": "assistant", "content": "", "tool_calls": calls}, *results]
