"""Exports of tool mode in the real `datasets` and TRL."""

import json
import runpy
from itertools import product
from pathlib import Path

import pytest
import torch
from datasets import load_dataset
from trl import SFTConfig

from compbench.env.tools.calls import declarations, split_call
from compbench.runs.folder import RunFolder
from compbench.train.export import exporter, selection
from compbench.world.domains import DEFAULT_DOMAINS

RECIPE = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "finetune.py"))


@pytest.fixture(scope="module")
def run(compbench, tmp_path_factory):
    """Its calls have lists and objects among their arguments, and other keys each time."""
    out, tasks = (
        tmp_path_factory.mktemp("run"),
        ("--task", "l1.create.change", "--task", "l1.filter.incident"),
    )
    played = compbench("run", "--agent", "oracle", "--mode", "tools", *tasks, "--seeds", 10_000, "--out", out)
    assert played.returncode == 0, played.stderr
    return RunFolder.open(out)


def export(run, format, per, out):
    view = selection.view_of(run, None, False, None)
    exporter.export(run, selection.exportable(run, view, False), view, format, per, out)
    return out


def made_in(run):
    return [split_call(action) for result in run.results() for action in result.actions]


def learnt_from(row, per):
    if "conversations" in row:
        said = [turn["value"] for turn in row["conversations"] if turn["from"] == "function_call"]
        calls = [json.loads(text) for text in said[-1 if per == "step" else 0 :]]
    else:
        messages = row["completion" if per == "step" else "messages"]
        calls = [call["function"] for message in messages for call in message.get("tool_calls") or ()]
    return [(call["name"], call["arguments"]) for call in calls]


@pytest.mark.parametrize(
    ("format", "per", "kind"), list(product(("trl", "sharegpt"), ("step", "episode"), ("jsonl", "parquet")))
)
def test_datasets_loads_the_calls_with_their_arguments_intact(run, tmp_path, format, per, kind):
    out, reader = export(run, format, per, tmp_path / f"train.{kind}"), {"jsonl": "json"}.get(kind, kind)
    rows = load_dataset(reader, data_files=str(out), split="train", cache_dir=str(tmp_path))
    learnt = [call for row in rows for call in learnt_from(row, per)]
    assert sorted(map(json.dumps, learnt)) == sorted(map(json.dumps, made_in(run)))


@pytest.mark.parametrize("kind", ["jsonl", "parquet"])
def test_the_recipe_learns_the_calls_and_shows_the_tools(run, guesser, tmp_path, kind):
    batch = {"per_device_train_batch_size": 1, "max_steps": 1}
    config = SFTConfig(str(tmp_path), **batch, use_cpu=True, bf16=False, save_strategy="no")
    trainer = RECIPE["trainer_for"](export(run, "trl", "step", tmp_path / f"train.{kind}"), guesser, config)
    rows, decode = (
        [trainer.data_collator([row]) for row in trainer.train_dataset],
        trainer.processing_class.decode,
    )
    learnt = "".join(decode(row["labels"][row["labels"] != -100]) for row in rows)
    for name, arguments in made_in(run):
        assert json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False) in learnt
    assert "<tool_response>" not in learnt
    assert "\n".join(map(json.dumps, declarations(DEFAULT_DOMAINS))) in decode(rows[0]["input_ids"][0])
    before = trainer.model.lm_head.weight.clone()
    assert trainer.train().global_step == 1
    assert not torch.equal(before, trainer.model.lm_head.weight)
