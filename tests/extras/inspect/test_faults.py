"""Whose fault it was decides the score, in the run folder and in Inspect's log alike."""

import os
from math import isnan
from pathlib import Path

import anyio
import pytest
from inspect_ai.agent import as_solver, react
from inspect_ai.solver import solver
from inspect_ai.util import time_limit

from compbench.env.tools.environment import ToolEnvironment
from compbench.harnesses.inspect.solvers import episode_tools
from compbench.runs.folder import RunFolder
from tests.extras.inspect.conftest import figures, rows
from tests.extras.inspect.scripted import PROMPT, refusal, reply

DESCRIBE, FINISH = reply(("describe", {})), reply(("finish", {"outcome": "done"}))


def losses():
    return [attempt.error for attempt in RunFolder.open(Path("run")).discarded()]


@solver
def stepping_and_then(afterwards):
    async def solve(state, generate):
        await generate(state, tool_calls="single")
        await afterwards()
        return state

    return solve


async def crash():
    raise KeyError("a bug of the solver's")


async def leave():
    pass


@pytest.mark.parametrize("limit", [{"message_limit": 6}, {"token_limit": 250}, {"turn_limit": 2}], ids=str)
def test_inspects_limits_are_failures(evaluate, model, limit):
    model.follows(DESCRIBE, DESCRIBE, reply(text="DONE"))
    log = evaluate(**limit)
    (row,) = rows()
    assert (row.status, row.ending, row.error) == ("step_limit", None, log.samples[0].limit.reason)
    assert row.prompt_tokens == PROMPT * len(model.requests)
    assert (log.status, figures(log)["accuracy"]) == ("success", 0)


@pytest.mark.parametrize(
    ("afterwards", "retries", "error"),
    [(crash, 0, "a bug of the solver's"), (crash, 1, "stopped before"), (leave, 0, "stopped before")],
)
def test_a_solver_that_crashes_or_leaves_fails_with_no_second_try(
    evaluate, model, afterwards, retries, error
):
    model.follows(DESCRIBE)
    log = evaluate(solver=stepping_and_then(afterwards), retry_on_error=retries)
    (row,) = rows()
    assert (row.status, figures(log)["accuracy"], len(model.requests)) == ("agent_error", 0, 1)
    assert error in row.error


def test_an_episode_that_a_server_spoilt_is_begun_again_and_its_tokens_count(evaluate, model):
    model.reply_to = lambda _: [DESCRIBE, refusal(404, "Restarting"), FINISH][len(model.requests) - 1]
    evaluate(retry_on_error=1)
    (row,) = rows()
    assert (row.status, row.steps, row.attempts, row.prompt_tokens) == ("finished", 1, 2, 2 * PROMPT)


@solver
def out_of_time():
    """It takes a step and asks again, and its time is up however that ends."""

    async def solve(state, generate):
        await generate(state, tool_calls="single")
        try:
            await generate(state, tool_calls="single")
        finally:
            with time_limit(0):
                await anyio.sleep_forever()

    return solve


@pytest.mark.parametrize(("answer", "statuses"), [(DESCRIBE, ["timeout"]), (refusal(503, "Down"), [])])
def test_the_time_limit_is_a_failure_unless_the_server_was_down(evaluate, model, answer, statuses):
    model.follows(DESCRIBE, answer)
    log = evaluate(solver=out_of_time())
    assert [row.status for row in rows()] == statuses
    assert ["Down" in loss for loss in losses()] == ([] if statuses else [True])
    assert (log.status, len(log.samples[0].scores)) == (("success", 1) if statuses else ("error", 0))


@pytest.mark.parametrize(
    "overflow",
    ["Your input length is too great.", "This model's maximum context length is 9 tokens."],
    ids=["that Inspect knows", "that it does not"],
)
def test_a_context_overflow_is_a_failure(evaluate, model, overflow):
    model.reply_to = lambda _: DESCRIBE if len(model.requests) == 1 else refusal(400, overflow)
    log = evaluate()
    assert (rows()[0].status, rows()[0].steps, figures(log)["accuracy"]) == ("context_overflow", 1, 0)


def test_a_servers_fault_leaves_a_range_until_the_command_is_repeated(evaluate, model):
    model.reply_to = lambda _: {1: FINISH, 2: DESCRIBE}.get(len(model.requests), refusal(503, "Down"))
    log = evaluate({"seeds": "0-1"}, max_samples=1)
    shown = figures(log)
    assert (log.status, [bool(sample.scores) for sample in log.samples]) == ("error", [True, False])
    assert isnan(shown["accuracy"])
    assert (shown["accuracy_at_least"], shown["accuracy_at_most"]) == (0, 0.5)
    assert ([row.seed for row in rows()], ["Down" in it for it in losses()]) == ([0], [True])

    model.reply_to, model.requests = lambda _: FINISH, []
    log = evaluate({"seeds": "0-1"})
    assert (figures(log)["accuracy"], len(rows()), len(model.requests)) == (0, 2, 1)


def test_a_fault_of_the_harness_gives_no_score(evaluate, model, monkeypatch):
    monkeypatch.setattr(ToolEnvironment, "_perform", lambda *_: 1 / 0)
    model.follows(reply(text="DONE"))
    log = evaluate()
    assert (log.status, log.samples[0].scores, rows()) == ("error", {}, [])
    assert losses() == ["ZeroDivisionError: division by zero"]


def test_an_agent_without_our_tools_is_a_wrong_call_that_stops_early(evaluate, model):
    model.follows(reply(("submit", {"answer": "guest"})))
    log = evaluate({"seeds": "0-19"}, solver=as_solver(react()), max_samples=1)
    assert (log.status, rows(), len(model.requests)) == ("error", [], 8)
    assert "tools=[episode_tools()]" in log.samples[0].error.message


@solver
def acting_from(seed, otherwise):
    async def solve(state, generate):
        if state.metadata["seed"] < seed:
            await otherwise()
        return await generate(state, tool_calls="single")

    return solve


async def hang():
    with time_limit(0):
        await anyio.sleep_forever()


@pytest.mark.parametrize("retries", [0, 1])
def test_a_crash_before_the_first_action_is_a_failure_once_the_agent_acts_anywhere(evaluate, model, retries):
    model.follows(FINISH)
    log = evaluate({"seeds": "0-1"}, solver=acting_from(1, crash), max_samples=1, retry_on_error=retries)
    assert [(row.status, row.attempts) for row in rows()] == [("agent_error", 1), ("finished", 1)]
    assert (set(figures(log)), figures(log)["accuracy"], losses()) == ({"accuracy", "progress"}, 0, [])

    again = evaluate({"seeds": "0-1"}, solver=acting_from(1, crash))
    assert (figures(again), [bool(it.scores) for it in again.samples]) == (figures(log), [True, True])


def test_a_solver_that_always_times_out_before_its_first_action_gets_no_score(evaluate):
    log = evaluate({"seeds": "0-1"}, solver=acting_from(2, hang))
    assert (log.status, [sample.scores for sample in log.samples], rows()) == ("error", [{}, {}], [])
    assert ["Time limit" in loss for loss in losses()] == [True, True]


def test_a_repeat_tries_more_episodes_of_an_agent_that_has_never_acted(evaluate, model):
    model.follows(FINISH)
    for stored in (0, 9):
        evaluate({"seeds": "0-8"}, solver=acting_from(8, crash), max_samples=1)
        assert len(rows()) == stored


def test_a_solver_cannot_ask_for_the_verdict_and_try_again(evaluate, model):
    model.follows(DESCRIBE, reply(("submit", {"answer": "guest"})))
    log = evaluate(solver=as_solver(react(tools=[episode_tools()], attempts=3)))
    assert [event.intermediate for event in log.samples[0].events if event.event == "score"] == [False]
    assert (len(model.requests), rows()[0].status) == (2, "agent_error")


def test_a_key_that_a_server_quotes_is_not_stored(evaluate, model):
    model.follows(refusal(401, f"No account has {os.environ['SCRIPTED_API_KEY']} as its key."))
    evaluate()
    (loss,) = losses()
    assert "No account has <SCRIPTED_API_KEY> as its key." in loss
