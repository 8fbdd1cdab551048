"""The exports in the real `datasets` and TRL. The model has SmolLM2's tokeniser and tiny random weights."""

import json
import runpy
import shlex
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
import torch
import typer
from datasets import Image, List, load_dataset
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM
from trl import SFTConfig, SFTTrainer
from trl.data_utils import prepare_multimodal_messages

from compbench.agents.prompt import BYTES_PER_TOKEN
from compbench.runs.folder import RunFolder
from compbench.train.export import exporter, files, selection

RECIPE = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "finetune.py"))


@pytest.fixture(scope="module")
def export(compbench, tmp_path_factory):
    runs = {observe: tmp_path_factory.mktemp(observe) for observe in ("text", "screenshot")}
    drawn = ("run", "--agent", "oracle", "--split", "train", "--episodes", 2, "--task", "l1.menu.*")
    assert compbench(*drawn, "--observe", "text", "--out", runs["text"]).returncode == 0
    assert compbench(*drawn, "--coordinates", "--out", runs["screenshot"]).returncode == 0

    def write(format="trl", per="step", observe="text", kind="parquet", compact=True):
        folder, out = RunFolder.open(runs[observe]), tmp_path_factory.mktemp("data") / f"train.{kind}"
        view = selection.view_of(folder, observe, compact, None)
        return out, exporter.export(folder, selection.exportable(folder, view, False), view, format, per, out)

    return write


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")


@pytest.fixture
def tiny(tokenizer, tmp_path):
    def save(context=8192):
        torch.manual_seed(0)
        sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
        config = LlamaConfig(vocab_size=len(tokenizer), max_position_embeddings=context, **sizes)
        for part in (LlamaForCausalLM(config), tokenizer):
            part.save_pretrained(tmp_path / "tiny")
        return str(tmp_path / "tiny")

    return save


def config(folder):
    batch = {"per_device_train_batch_size": 1, "max_steps": 2, "learning_rate": 0.01}
    return SFTConfig(str(folder), **batch, use_cpu=True, bf16=False, report_to="none", save_strategy="no")


@pytest.mark.parametrize(
    ("format", "per", "observe", "kind"),
    list(product(("trl", "sharegpt"), ("step", "episode"), ("text", "screenshot"), ("jsonl", "parquet"))),
)
def test_datasets_loads_each_format_after_a_move(export, tmp_path, monkeypatch, format, per, observe, kind):
    out, card = export(format, per, observe, kind)
    out = out.parent.rename(tmp_path / "moved") / out.name
    if format == "sharegpt":  # LLaMA-Factory follows its paths from there
        monkeypatch.chdir(out.parent)
    reader = {"jsonl": "json"}.get(kind, kind)
    rows = load_dataset(reader, data_files=str(out), split="train", cache_dir=str(tmp_path))
    assert len(rows) == card.rows == (2 if per == "episode" else card.steps)
    if observe == "screenshot":
        row = (rows.cast_column("images", List(Image())) if kind == "jsonl" else rows)[0]
        assert {image.size for image in row["images"]} == {(1280, 720)}
        if format == "trl":  # TRL itself checks that there is a place for each picture
            filled = prepare_multimodal_messages(row.get("prompt") or row["messages"], row["images"])
            assert filled[1]["content"][-1]["image"] is row["images"][0]


def test_sft_learns_from_whole_completions_and_from_nothing_else(export, tiny, tokenizer, tmp_path):
    out, _ = export(compact=False)
    trainer = RECIPE["trainer_for"](out, tiny(), config(tmp_path))
    rows = load_dataset("parquet", data_files=str(out), split="train", cache_dir=str(tmp_path))
    batches = [trainer.data_collator([row]) for row in trainer.train_dataset]
    assert max(batch["input_ids"].numel() for batch in batches) > 1024  # where TRL would cut by default
    for row, batch in zip(rows, batches, strict=True):
        learnt = tokenizer.decode(batch["labels"][batch["labels"] != -100])
        assert learnt == f"{row['completion'][0]['content']}<|im_end|>\n"
    count = (batches[0]["labels"] != -100).sum()
    losses = [
        kind.compute_loss(trainer, trainer.model, dict(batches[0]), num_items_in_batch=count).item()
        for kind in (type(trainer), SFTTrainer)
    ]
    assert losses[0] == pytest.approx(losses[1], rel=1e-4)
    before = trainer.model.lm_head.weight.clone()
    assert trainer.train().global_step == 2
    assert not torch.equal(before, trainer.model.lm_head.weight)


def test_the_cards_command_trains_on_whole_rows(export, tiny, tokenizer, tmp_path):
    out, _ = export(compact=False)
    (command,) = (
        line for line in files.beside(out, "md").read_text().splitlines() if line.startswith("trl ")
    )
    words = shlex.split(command.replace("MODEL", tiny()).replace("OUT", str(tmp_path / "out")))
    on_cpu = "--use_cpu --bf16 false --num_train_epochs 1 --per_device_train_batch_size 1 --logging_steps 1"
    subprocess.run(
        [Path(sys.executable).with_name("trl"), *words[1:], *on_cpu.split()], cwd=out.parent, check=True
    )
    (state,) = tmp_path.glob("out/checkpoint-*/trainer_state.json")
    rows = load_dataset("parquet", data_files=str(out), split="train", cache_dir=str(tmp_path))
    lengths = [
        len(tokenizer.apply_chat_template(row["prompt"] + row["completion"])["input_ids"]) for row in rows
    ]
    assert max(lengths) > 1024
    assert json.loads(state.read_text())["log_history"][-1]["num_tokens"] == sum(lengths)


def test_the_recipe_saves_a_model_that_can_be_served(export, tiny, tmp_path):
    RECIPE["main"](export()[0], tiny(), tmp_path / "out", batch=4)
    assert AutoTokenizer.from_pretrained(tmp_path / "out").chat_template
    assert LlamaForCausalLM.from_pretrained(tmp_path / "out").config.hidden_size == 16
    assert not list(tmp_path.glob("out/checkpoint-*"))


def test_the_recipe_can_leave_all_but_the_top_layers_alone(export, tiny, tmp_path):
    RECIPE["main"](export()[0], model := tiny(), tmp_path / "out", batch=4, top_layers=1)
    before, after = (LlamaForCausalLM.from_pretrained(it).state_dict() for it in (model, tmp_path / "out"))
    changed = [name for name in before if not torch.equal(before[name], after[name])]
    assert changed
    assert all(name.startswith("model.layers.1.") for name in changed)


def test_a_row_that_the_model_cannot_hold_is_refused(export, tiny, tmp_path):
    with pytest.raises(typer.BadParameter, match="the model holds 100"):
        RECIPE["trainer_for"](export()[0], tiny(context=100), config(tmp_path))


@pytest.mark.parametrize("compact", [False, True])
def test_a_prompt_has_no_more_tokens_than_the_budget_counts(export, tokenizer, tmp_path, compact):
    out, _ = export(compact=compact)
    for row in load_dataset("parquet", data_files=str(out), split="train", cache_dir=str(tmp_path)):
        text = "".join(message["content"] for message in row["prompt"])
        assert len(text.encode()) / len(tokenizer.encode(text)) > BYTES_PER_TOKEN
