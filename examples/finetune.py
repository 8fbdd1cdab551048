"""Fine-tune a Hugging Face chat model on a compbench export, with the loss on the completions only.

    python examples/finetune.py train.parquet HuggingFaceTB/SmolLM2-135M-Instruct models/clerk

It needs the `train` extra. docs/training.md has the commands before and after it.
"""

import shutil
from pathlib import Path
from typing import Annotated, Any

import torch
import typer
from datasets import Dataset
from trl import SFTConfig, SFTTrainer


class CompletionTrainer(SFTTrainer):
    """On a CPU, TRL works out the logits of the whole prompt and then masks them, which is slow."""

    def compute_loss(self, model: Any, inputs: Any, return_outputs: bool = False, **batch: Any) -> Any:
        (labels,) = inputs["labels"]
        completion = labels[labels != -100]
        logits = model(inputs["input_ids"], logits_to_keep=len(completion) + 1, use_cache=False).logits
        loss = torch.nn.functional.cross_entropy(logits[0, :-1].float(), completion, reduction="sum")
        return loss / batch["num_items_in_batch"]


def trainer_for(data: Path, model: str, config: SFTConfig) -> SFTTrainer:
    """Rows are never truncated, as the action is at their end. One that the model cannot hold is refused."""
    rows = Dataset.from_parquet(str(data)) if data.suffix == ".parquet" else Dataset.from_json(str(data))
    if "completion" not in rows.column_names or "images" in rows.column_names:
        raise typer.BadParameter("Export it with --format trl --per step --observe text.", param_hint="DATA")
    config.max_length = None
    trainer = (CompletionTrainer if config.use_cpu else SFTTrainer)(
        model=model, args=config, train_dataset=rows
    )
    longest = max(map(len, trainer.train_dataset["input_ids"]))
    if longest > (context := trainer.model.config.get_text_config().max_position_embeddings):
        raise typer.BadParameter(
            f"A row has {longest:,} tokens, and the model holds {context:,}. "
            "Export it with --compact or a lower --prompt-tokens.",
            param_hint="DATA",
        )
    return trainer


def main(
    data: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    model: str,
    out: Path,
    epochs: float = 1,
    learning_rate: float = 2e-5,
    batch: Annotated[int, typer.Option(help="Rows for each update.")] = 8,
    top_layers: Annotated[int | None, typer.Option(min=1, help="Train only these, to save time.")] = None,
    bf16: Annotated[bool, typer.Option(help="On a CPU too. Only those made for it are faster.")] = False,
) -> None:
    """If it is stopped, the same command goes on from the last checkpoint."""
    on_cpu = not torch.accelerator.is_available()
    config = SFTConfig(
        output_dir=str(out),
        num_train_epochs=epochs,
        learning_rate=learning_rate,
        warmup_steps=10,
        per_device_train_batch_size=1,  # so that no time goes on padding
        gradient_accumulation_steps=batch,
        use_cpu=on_cpu,
        bf16=bf16 or not on_cpu,
        gradient_checkpointing=not on_cpu,
        save_steps=50,
        save_total_limit=1,
        report_to="none",
    )
    trainer = trainer_for(data, model, config)
    if top_layers:
        trainer.model.requires_grad_(False).get_decoder().layers[-top_layers:].requires_grad_(True)
    trainer.train(resume_from_checkpoint=any(out.glob("checkpoint-*")))
    trainer.save_model()
    for checkpoint in out.glob("checkpoint-*"):  # or a later run, on other data, would go on from it
        shutil.rmtree(checkpoint)


if __name__ == "__main__":
    typer.run(main)
