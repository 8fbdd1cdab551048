"""What goes back to a server in tool mode."""

from contextlib import suppress
from itertools import pairwise

import pytest
from starlette.responses import JSONResponse

from compbench.agents.conversation import (
    LEFT_OUT,
    TOO_LONG,
    Exchange,
    conversation,
    exchange,
    fitted,
    size_of,
)
from compbench.agents.llm import play_with_tools
from compbench.agents.model import Model
from compbench.agents.prompt import BYTES_PER_TOKEN, BudgetTooSmall
from compbench.env.tools.calls import declarations
from compbench.task.move import Move
from compbench.world.domains import DEFAULT_DOMAINS

TOOLS = declarations(DEFAULT_DOMAINS)
SIGNATURE = {"google": {"thought_signature": "c2lnbmVk"}}


def call(id, name="describe", arguments="{}", **more):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}, **more}


def message(*calls, content="", **more):
    return {"role": "assistant", "content": content, **more} | ({"tool_calls": list(calls)} if calls else {})


def sent(message, finish="stop"):
    return JSONResponse({"choices": [{"message": message, "finish_reason": finish}]})


@pytest.fixture
def played(model_server, tools):
    """The steps that some replies make, and the conversation after them, from the goal on."""

    def play(*replies):
        desk, model_server.replies = tools("l2.onboard.standard"), [*replies, "Hello?"]

        def step(move, usage):
            if len(model_server.requests) > len(replies):
                raise StopIteration
            return desk.move(move)

        with suppress(StopIteration):
            play_with_tools(Model(name="m", base_url=model_server.url), desk.observation, step)
        return desk, model_server.requests[-1]["messages"][1:]

    return play


def test_a_reply_goes_back_as_it_came_with_its_ids_reasoning_and_signatures(played):
    both = message(call("a:0", extra_content=SIGNATURE), call("a:1"), reasoning_content="", content="Both.")
    parts = message(
        call("b:0"), content=[{"type": "thinking", "thinking": []}], reasoning_details=[{"id": 1}]
    )
    desk, (_, first, one, two, second, three) = played(sent(both), sent(parts | {"refusal": None}))
    assert (first, second, len(desk.moves)) == (both, parts, 3)
    assert [answer["tool_call_id"] for answer in (one, two, three)] == ["a:0", "a:1", "b:0"]


def test_null_arguments_are_none_and_arguments_may_be_an_object(played):
    desk, _ = played(sent(message(call("a", arguments=None), call("b", arguments={"table": "Users"}))))
    assert desk.results[:2] == [desk.call("describe"), desk.call("describe", table="Users")]


def test_a_malformed_call_costs_a_step_and_goes_back_in_a_form_that_servers_take(played):
    calls = call("a", "get record!"), call("a", arguments=[1]), {"function": None}
    desk, (_, asked, *answers) = played(sent(message(*calls)))
    assert [list(result) for result in desk.results] == [["error"]] * 3
    assert asked["tool_calls"] == [call("a", "get_record_"), call("call00001"), call("call00002", "_")]
    assert [answer["tool_call_id"] for answer in answers] == ["a", "call00001", "call00002"]


@pytest.mark.parametrize("opening", ["Done with step 1.", "Done.", "**Done**: step 1."])
def test_prose_ends_nothing_and_goes_back_as_prose(played, opening):
    prose = message(content=f"{opening} Next I will order the laptop.", extra_content=SIGNATURE)
    desk, (_, said, heard) = played(sent(prose))
    assert (desk.terminated, said, heard["role"]) == (False, prose, "user")
    assert "nothing to add" in heard["content"]


def test_a_defect_costs_a_step_and_the_model_is_told_without_an_empty_turn(played):
    half = message(call("a"), call("b", "finish", '{"outcome": "do'))
    desk, (goal, asked, answer) = played("", sent(half, "length"), ("DONE", "length"))
    assert (len(desk.moves), desk.terminated, asked) == (4, False, message(call("a")))
    assert goal["content"] == f"{desk.goal}\n\n# No action was taken. The reply was empty, or only a thought."
    assert answer["content"].count("cut off") == 2


def test_over_the_budget_the_calls_of_a_reply_stay_together_with_their_reasoning():
    def reply(id, thought, result):
        said = message(call(f"{id}0"), call(f"{id}1"), reasoning_content=thought)
        return [exchange(Move("order({})"), result, said, place) for place in range(2)]

    def shown(*history):
        return conversation(
            "Go.", fitted("Go.", [], history, (size_of("Go.", [], []) + 3000) // BYTES_PER_TOKEN)
        )[2:]

    asked, *answers = shown(*reply("a", "x" * 2000, "{}"), *reply("b", "y" * 1000, "{}"))
    assert (asked["reasoning_content"], [each["tool_call_id"] for each in answers]) == (
        "y" * 1000,
        ["b0", "b1"],
    )
    asked, *answers = shown(*reply("a", "x" * 9000, "z" * 2000))
    assert asked["reasoning_content"] == "x" * 9000
    assert [each["content"] for each in answers] == [TOO_LONG, "z" * 2000]


def test_over_the_budget_old_results_go_first_and_then_old_calls():
    history = [Exchange(Move(f'get({{"record": "{n}"}})'), "x" * 1000) for n in range(40)]

    def kept(room):
        shown = fitted("Go.", TOOLS, history, budget := (size_of("Go.", TOOLS, []) + room) // BYTES_PER_TOKEN)
        assert size_of("Go.", TOOLS, shown) <= budget * BYTES_PER_TOKEN
        return shown

    assert kept(50_000) == history
    assert [each.move for each in kept(20_000)] == [each.move for each in history]
    assert (kept(20_000)[0].result, kept(20_000)[-5:]) == (LEFT_OUT, history[-5:])
    assert (len(kept(3000)) < 12, kept(3000)[-1]) == (True, history[-1])
    history[-2] = order = Exchange(Move("order({})"), "x" * 500)
    assert order in kept(3000)
    history[-1] = Exchange(Move("describe({})", "I wonder. " * 3000), "{}")
    assert kept(3000) == [Exchange(Move("describe({})"), "{}")]
    with pytest.raises(BudgetTooSmall):
        kept(1000)


@pytest.mark.parametrize("tools", [["query"], ["get"], ["update"], ["query", "get", "update"]])
def test_over_the_budget_room_is_made_in_blocks_so_that_most_prompts_only_grow(tools):
    history = [Exchange(Move(f'{tools[n % len(tools)]}({{"n": {n}}})'), "x" * 1000) for n in range(150)]
    shown = [fitted("Go.", [], history[:steps], 20_000) for steps in range(1, 151)]
    assert all(size_of("Go.", [], each) <= 20_000 * BYTES_PER_TOKEN for each in shown)
    assert all(size_of("Go.", [], each) > 14_000 * BYTES_PER_TOKEN for each in shown[40:])
    assert 0 < sum(after[:-1] != before for before, after in pairwise(shown)) < 16


def test_what_a_huge_result_crowds_out_comes_back_once_it_has_gone():
    orders = [Exchange(Move(f'order({{"n": {n}}})'), "x" * 500) for n in range(10)]
    history = [*orders, Exchange(Move("query({})"), "x" * 19_000), Exchange(Move("get({})"), "x" * 1000)]
    assert orders[0] not in fitted("Go.", [], history[:-1], 10_000)
    assert fitted("Go.", [], history, 10_000)[:10] == orders


def test_a_model_is_given_the_tools_of_the_observation_and_they_count_against_its_budget(model_server):
    tools = [{"type": "function", "function": {"name": "approve", "description": "x" * 4000}}]

    def step(move, usage):
        raise StopIteration

    def play(budget):
        model = Model(name="m", base_url=model_server.url, prompt_tokens=budget)
        play_with_tools(model, {"goal": "Go.", "tools": tuple(tools)}, step)

    model_server.replies = ["Hello?"]
    with pytest.raises(BudgetTooSmall):
        play(3000)
    with pytest.raises(StopIteration):
        play(3500)
    assert [request["tools"] for request in model_server.requests] == [tools]
