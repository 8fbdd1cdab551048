"""What costs a step, under our solver and under others."""

import pytest
from inspect_ai.agent import as_solver, react
from inspect_ai.solver import basic_agent, generate
from inspect_ai.tool import think

from compbench.agents.between_steps import FREE_LOOKS
from compbench.agents.prompt import NO_ACTION
from compbench.harnesses.inspect.solvers import clerk, episode_tools, until_the_end
from tests.extras.inspect.conftest import TASK, figures, rows, steps
from tests.extras.inspect.scripted import COMPLETION, PROMPT, oracle_calls, reply, text_of

DESCRIBE, FINISH = ("describe", {}), ("finish", {"outcome": "done"})
SOLVERS = {
    "clerk": clerk,
    "generate": generate,
    "basic_agent": basic_agent,
    "react": lambda: as_solver(react(tools=[episode_tools()])),
}


@pytest.fixture
def solution(oracle):
    played = oracle("--mode", "tools", "--task", TASK)
    return oracle_calls(played, *played.results())


@pytest.mark.parametrize("solver", SOLVERS)
def test_any_solver_gets_the_tools_and_the_grader_and_pays_for_rejected_calls(
    evaluate, model, solution, solver
):
    rejected = [("shell", {}), ("describe", {"table": 7}), ("describe", '{"table": ')]
    model.follows(*map(reply, rejected), *map(reply, solution))
    log = evaluate(solver=SOLVERS[solver]())
    lost = [step.action.startswith(f"{NO_ACTION}Inspect rejected") for step in steps()]
    assert lost == [True] * 3 + [False] * len(solution)
    assert [step.usage.prompt_tokens for step in steps()] == [PROMPT] * len(model.requests)
    assert (log.status, figures(log)["accuracy"], rows()[0].success) == ("success", 1, True)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_model_that_reaches_no_tool_still_runs_out_of_steps(evaluate, model, solver):
    model.follows(reply(("shell", {})))
    log = evaluate({"max_steps": 3}, solver=SOLVERS[solver](), message_limit=30)
    assert (rows()[0].status, len(model.requests), figures(log)["accuracy"]) == ("step_limit", 3, 0)


def test_a_reply_with_no_call_is_a_step_and_is_answered(evaluate, model):
    cut_off = reply(text="DONE", finish="length")
    model.follows(reply(text=""), cut_off, reply(text="Which article?"), reply(text="ANSWER: guest"))
    evaluate()
    empty, cut, question, answer = steps()
    assert empty.action == f"{NO_ACTION}The reply was empty, or only a thought."
    assert cut.action == f"{NO_ACTION}The reply was cut off at its length limit."
    assert question.action == 'message_requester({"text": "Which article?"})'
    assert answer.action == 'finish({"outcome": "answer", "text": "guest"})'
    told = [text_of(request["messages"][-1]) for request in model.requests[1:]]
    assert [
        each.endswith(it) for each, it in zip(told, [empty.action, cut.action, answer.result], strict=True)
    ] == [True] * 3


def test_the_last_words_of_a_solver_that_returns_are_its_ending(evaluate, model, solution):
    model.follows(reply(text=f"ANSWER: {solution[-1][1]['text']}"))
    assert figures(evaluate(solver=generate()))["accuracy"] == 1


def test_the_calls_of_one_reply_are_made_in_order_and_paid_for_once(evaluate, model):
    tables = ["Users", "Incidents", "Nothing", "Tickets"]
    calls = [("describe", {"table": table}) for table in tables]
    model.follows(reply(*calls, FINISH, DESCRIBE, text="All at once.", thought="Why wait?"))
    evaluate()
    first, *others = steps()
    assert [it.action for it in steps()[:-1]] == [f'describe({{"table": "{table}"}})' for table in tables]
    assert (first.reasoning, first.usage.prompt_tokens) == ("Why wait?\nAll at once.", PROMPT)
    assert [(it.reasoning, it.usage) for it in others] == [("", None)] * 4


def test_a_solvers_own_tools_cost_tokens_and_no_steps(evaluate, model):
    model.follows(reply(("think", {"thought": "Hm."})), reply(("think", {})), reply(FINISH))
    evaluate(solver=as_solver(react(tools=[episode_tools(), think()])))
    assert [step.usage.completion_tokens for step in steps()] == [3 * COMPLETION]


@pytest.mark.parametrize("on_continue", [until_the_end, None], ids=["as in the manual", "plain"])
def test_a_model_that_only_thinks_runs_out_of_steps(evaluate, model, on_continue):
    model.follows(reply(("think", {"thought": "Hm."})))
    thinker = react(tools=[episode_tools(), think()], submit=False, on_continue=on_continue)
    evaluate({"max_steps": 2}, solver=as_solver(thinker), message_limit=60)
    assert [step.usage.requests for step in steps()] == [FREE_LOOKS + 1] * 2
    assert (rows()[0].status, len(model.requests)) == ("step_limit", 2 * (FREE_LOOKS + 1))


def test_a_model_that_only_looks_at_the_page_runs_out_of_steps(evaluate, model):
    model.follows(reply(("browser_take_screenshot", {})))
    evaluate({"mode": "browser", "observe": "screenshot", "max_steps": 1}, message_limit=60)
    (row,) = rows()
    assert (row.status, row.steps, row.prompt_tokens) == ("step_limit", 1, PROMPT * (FREE_LOOKS + 1))
    first, second = (str(request["messages"]).count("data:image/png") for request in model.requests[:2])
    assert (first, second) == (1, 2)


def test_a_shift_is_summarised_to_fit_the_context(evaluate, model, oracle):
    played = oracle("--mode", "tools", "--task", "l4.payables.4")
    model.replays(played)
    model.prompt_tokens = lambda request: len(f"{request['messages']}{request.get('tools')}") // 3
    log = evaluate({"task": "l4.payables.4"}, solver=clerk(context=12_000))
    (row,), (theirs,) = rows(), played.results()
    turns = [request for request in model.requests if "tools" in request]
    assert (row.actions, figures(log)["accuracy"]) == (theirs.actions, 1)
    assert len(turns) == row.steps < len(model.requests)
    assert max(map(model.prompt_tokens, turns)) < 12_500
    assert row.prompt_tokens == sum(map(model.prompt_tokens, model.requests))
