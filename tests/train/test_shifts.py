import json
import runpy
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from compbench.agents.prompt import BYTES_PER_TOKEN
from compbench.env.tools.calls import split_call
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Settings
from compbench.runs.play import play
from compbench.runs.runner import plan
from compbench.train.export import exporter, selection
from compbench.train.pool import freeze

JOB = Job(task="l4.payables.4", seed=10_000)
BY_TOOLS = Settings(mode="tools", observe="text")


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    """The oracle's shift four times, of which two are stored as failures."""
    trace, jobs = play("oracle", BY_TOOLS, JOB), [JOB.model_copy(update={"repeat": n}) for n in range(4)]
    folder = RunFolder.create(tmp_path_factory.mktemp("probe"), plan("oracle", BY_TOOLS, jobs))
    for n in range(4):
        folder.add(replace(trace, result=trace.result.model_copy(update={"repeat": n, "success": n < 2})))
    return folder


def test_every_exported_prompt_of_a_shift_keeps_to_the_budget(probe, tmp_path):
    view, out = selection.view_of(probe, None, False, budget := 12_000), tmp_path / "shift.jsonl"
    exporter.export(probe, [JOB], view, "trl", "step", out)
    prompts = [json.loads(line)["prompt"] for line in out.read_text().splitlines()]
    assert (
        max(sum(len(it["content"] or "") for it in prompt) for prompt in prompts) < budget * BYTES_PER_TOKEN
    )
    assert "# Lasting notes" in prompts[-1][1]["content"]
    assert len(prompts[-1]) < len(prompts)


def test_a_pooled_shift_is_rolled_out_and_rewarded(probe, tmp_path, monkeypatch):
    freeze(probe)[0].write(pool := tmp_path / "pool.json")
    monkeypatch.setitem(sys.modules, "datasets", SimpleNamespace(Dataset=SimpleNamespace(from_list=list)))
    arguments = runpy.run_module("compbench.train.trl")["grpo_arguments"](pool, reward="progress")
    (row,), (verdict,) = arguments["train_dataset"], arguments["reward_funcs"]
    actions, rewards = next(probe.results()).actions, []
    for calls in (actions, actions[:-1], ()):
        (environment := arguments["environment_factory"]()).reset(**row)
        tools = {tool.__name__: tool for name, tool in vars(environment).items() if name.startswith("tool_")}
        for name, given in map(split_call, calls):
            tools[name](**given)
        rewards += verdict([environment], [[{"role": "tool"}]])
    assert rewards == [1, 0.5, 0]
