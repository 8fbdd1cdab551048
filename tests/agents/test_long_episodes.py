"""The LLM agent's bounded prompts, and the exports that have them."""

import json
import re
from dataclasses import replace
from itertools import pairwise

import pytest
from starlette.responses import JSONResponse

from compbench.agents.conversation import Exchange, conversation, for_template, size_of
from compbench.agents.long_conversation import LongConversation, without_argument
from compbench.agents.long_prompt import LongPrompt
from compbench.agents.memory import CUT, is_long, lasting, split_notes
from compbench.agents.model import Model
from compbench.agents.parsing import read_move
from compbench.agents.prompt import BYTES_PER_TOKEN, NO_ACTION, Form, Turn, completion
from compbench.env.tools.calls import spell_call
from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Settings, Step
from compbench.runs.play import play
from compbench.runs.runner import plan
from compbench.task.move import Move
from compbench.train.export import exporter, selection

JOB = Job(task="l1.knowledge.fact", seed=0)
POLICY = "Hold all over 4,700."
TREE = "\n".join(f"[{bid}] link 'Zürich {bid}'" for bid in range(400))


@pytest.fixture
def exported(tmp_path):
    def export(played, settings, per="step"):
        folder = RunFolder.create(
            tmp_path / per, plan("llm" if settings.model else "oracle", settings, [JOB])
        )
        folder.add(replace(played, result=played.result.model_copy(update={"success": True, **dict(JOB)})))
        view, out = selection.view_of(folder, None, False, None), tmp_path / f"{per}.jsonl"
        card = exporter.export(folder, [JOB], view, "trl", per, out)
        return list(map(json.loads, out.read_text().splitlines())), card

    return export


def calling(tool, **arguments):
    call = {"type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
    return JSONResponse({"choices": [{"message": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]})


def test_every_shift_is_long_and_so_is_a_limit_above_those_of_the_other_levels():
    assert [is_long("l3.a.b", limit) for limit in (None, 200, 201)] == [False, False, True]
    assert is_long("l4.payables.4", None)


def test_the_last_lasting_notes_count_and_empty_ones_change_nothing():
    move = read_move("<lasting>a</lasting><notes>b</notes><lasting>c</lasting><lasting> </lasting>noop(0)")
    assert (move.action, split_notes(move.notes)) == ("noop(0)", ("c", "b"))
    assert split_notes(read_move(completion(move)).notes) == ("c", "b")
    assert without_argument(Move(spell_call("describe", {"lasting_notes": ""}))) == Move("describe({})")


@pytest.mark.parametrize("form", [Form(8000), Form(4000, compact=True)], ids=["whole", "compact"])
def test_in_the_browser_steps_go_in_blocks_after_a_warning_and_lasting_notes_stay(form):
    memory, requests = LongPrompt("Work.", True, False, form), []
    for step in range(1, 1100):
        notes = lasting(POLICY) if step == 1 else "é" * 9000 if step % 97 == 0 else f"Case {step}."
        memory.add(Turn(Move(f"click('{step}')", notes=notes), "", ""))
        instructions, request = memory.prompt(TREE)
        assert len((instructions + request).encode()) <= form.budget * BYTES_PER_TOKEN
        assert all(part in request for part in (POLICY, f"\n{step}. click('{step}')", "[0] link"))
        requests.append(request)
    for before, after in pairwise(requests):
        if warning := re.search(r"Steps up to (\d+) go", before):
            assert f"# Latest steps\n{int(warning[1]) + 1}. " in after
        else:
            assert after.startswith(before.partition("\n\n# Page")[0].removesuffix("None."))
    assert 0 < sum("# Warning" in request for request in requests) < len(requests) / 10


def test_in_the_browser_new_lasting_notes_leave_the_steps_before_the_last_ones_in_the_cache():
    memory, requests = LongPrompt("Work.", True, False, Form(32_000)), []
    for step in range(1, 31):
        memory.add(Turn(Move(f"click('{step}')", notes=lasting(f"Rule {step // 10}.")), "", ""))
        requests.append(memory.prompt(TREE)[1])
    assert requests[-1].startswith(requests[-2].partition("\n# Lasting notes")[0])
    assert "\n30. click('30')\n\n# Lasting notes\nRule 3.\n\n# Latest steps\nNone." in requests[-1]
    assert "20. click('20')\n\n# Lasting notes\nRule 2.\n\n# Latest steps\n21. " in requests[-2]


def test_lasting_notes_replace_the_old_and_the_model_is_told_if_they_are_cut():
    pages, calls = LongPrompt("Work.", True, False, Form(8000)), LongConversation("Work.", [], 8000)
    for notes in (POLICY, "é" * 1500):
        pages.add(Turn(move := Move("describe({})", notes=lasting(notes)), "", ""))
        calls.add([Exchange(move, "{}")])
    instructions, request = pages.prompt("")
    assert "hold 2,000 bytes" in instructions
    assert (POLICY in request, CUT in request, 900 < request.count("é") < 1000) == (False, True, True)
    assert calls.shown()[1][-1].result.endswith(CUT)


def test_with_tools_a_huge_result_or_a_useless_reply_loses_neither_the_bound_nor_the_notes():
    memory, warnings = LongConversation("Work.", [], 8000), 0
    for step in range(1000):
        notes = f"Rule {step // 7}."
        move = Move("query({})", notes="" if step % 7 else lasting(notes))
        result = "x" * (30_000 if step % 50 == 49 else 9000 if step % 11 == 0 else 300)
        memory.add([Exchange(Move(NO_ACTION), "") if step % 7 == 3 else Exchange(move, result)])
        opening, history = memory.shown()
        assert size_of(opening, [], history) <= 8000 * BYTES_PER_TOKEN
        said = str(conversation(opening, history))
        assert notes in said
        warnings += "Warning: all but your last" in said
    assert warnings


def test_a_model_plays_long_with_tools_and_its_conversations_are_those_of_the_export(model_server, exported):
    model_server.replies = [calling("describe", lasting_notes=POLICY), calling("describe", table="Tickets")]
    model = Model(name="m", base_url=model_server.url, prompt_tokens=16_000)
    played = play("llm", settings := Settings(mode="tools", observe="text", max_steps=250, model=model), JOB)
    assert (played.steps[0].action, played.steps[0].notes) == ("describe({})", lasting(POLICY))
    assert not any(step.last_action_error for step in played.steps)
    prompts = [request["messages"] for request in model_server.requests]
    assert all(POLICY in str(messages) for messages in prompts[1:])
    for before, after in pairwise(prompts):
        if warning := re.search(r"all but your last (\d+) calls", before[-1]["content"]):
            assert len(after) == 2 + 2 * (int(warning[1]) + 1) < len(before)
        else:
            assert after[: len(before)] == before
    assert (len(prompts), max(map(len, prompts)) < 100) == (250, True)

    rows, _ = exported(played, settings)
    assert [row["prompt"] for row in rows] == [list(map(for_template, messages)) for messages in prompts]
    assert rows[0]["completion"][0]["tool_calls"][0]["function"]["arguments"] == {"lasting_notes": POLICY}
    assert json.loads(rows[0]["tools"]) == model_server.requests[0]["tools"]
    with pytest.raises(UsageError, match="--per step"):
        exported(played, settings, "episode")


def test_a_model_plays_long_in_the_browser_and_its_prompts_are_those_of_the_export(model_server, exported):
    waits = [f"<notes>Case {number}. {'So. ' * 80}</notes><action>noop(0)</action>" for number in range(25)]
    first, last = f"<lasting>{POLICY}</lasting>\n<action>noop(0)</action>", "send_msg_to_user('DONE')"
    model_server.replies = [first, *waits, last]
    model = Model(name="m", base_url=model_server.url, prompt_tokens=8000)
    played = play("llm", settings := Settings(observe="text", max_steps=5000, model=model), JOB)
    prompts = [request["messages"] for request in model_server.requests]
    assert [part in str(prompts[-1]) for part in (POLICY, "Case 24.", "Case 0.")] == [True, True, False]
    rows, _ = exported(played, settings)
    assert [row["prompt"] for row in rows] == prompts
    assert rows[0]["completion"][0]["content"] == first


@pytest.mark.parametrize("mode", ["browser", "tools"])
def test_an_oracles_step_is_no_target_if_it_types_what_was_dropped(exported, trace, mode):
    def step(action, notes="", result="{}"):
        seen = {"tree": "[7] textbox 'Code'", "screenshot": None, "last_action_error": "", "reply": ""}
        return Step(url="", **seen, result=result, action=action, notes=notes)

    def typing(code):
        return step(f"fill('7', '{code}')" if mode == "browser" else spell_call("query", {"search": code}))

    filler = [step("describe({})", "so " * 600, "so " * 600)] * 40
    steps = [step("describe({})"), step("describe({})", f"A1{lasting('B2')}", result="A1 B2"), *filler]
    played = replace(trace(observe="text"), steps=[*steps, typing("A1"), typing("B2"), step(None)])
    rows, card = exported(played, Settings(mode=mode, observe="text", max_steps=500))
    assert (card.left_out, "B2" in str(rows[-1]["completion"])) == ({"pruned": 1}, True)
