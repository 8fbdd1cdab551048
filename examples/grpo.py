"""Train a Hugging Face chat model on a pool with TRL's GRPO. Every field of GRPOConfig is an option.

    python examples/grpo.py pool.json Qwen/Qwen3-1.7B --output_dir models/after --max_steps 100

It needs the `train` extra. grpo.sh makes the pool, calls this, and compares the model before and after.
"""

import torch
from transformers import HfArgumentParser
from trl import GRPOConfig, GRPOTrainer

from compbench.errors import UsageError
from compbench.train.trl import grpo_arguments


def main() -> None:
    parser = HfArgumentParser(GRPOConfig)
    parser.add_argument("pool", help="A file that `compbench pool` wrote.")
    parser.add_argument("model", help="A name or a folder. Its chat template must have tools.")
    parser.add_argument("--reward", choices=("success", "progress"), default="success")
    on_cpu = not torch.accelerator.is_available()
    parser.set_defaults(
        max_completion_length=8192,  # for a whole episode, with the results of its calls
        use_cpu=on_cpu,
        bf16=not on_cpu,
        gradient_checkpointing=not on_cpu,
    )
    config, given = parser.parse_args_into_dataclasses()
    try:
        arguments = grpo_arguments(given.pool, reward=given.reward)
    except UsageError as error:
        parser.exit(2, f"{error}\n")
    trainer = GRPOTrainer(given.model, args=config, **arguments)
    trainer.train(resume_from_checkpoint=config.resume_from_checkpoint)
    trainer.save_model()


if __name__ == "__main__":
    main()
