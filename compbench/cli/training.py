"""The commands that make training data of a run."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from compbench.cli.options import Compact, PromptTokens
from compbench.cli.output import AsJson, print_json, print_table, with_progress
from compbench.env.browser import Observe
from compbench.runs.folder import RunFolder
from compbench.train.export.trainers import Format, Per
from compbench.train.pool import KEPT, freeze


def export(
    run: Annotated[Path, Argument(metavar="DIR", help="A run folder.")],
    out: Annotated[Path, Option(help="A new .jsonl or .parquet file.")],
    format: Annotated[Format, Option(help="For TRL, or for LLaMA-Factory.")] = "trl",
    per: Annotated[Per, Option(help="What a row holds.")] = "step",
    observe: Annotated[Observe | None, Option(help="By default what the player went by.")] = None,
    compact: Compact = False,
    prompt_tokens: PromptTokens = None,
    think: Annotated[
        bool, Option("--think", help="For sharegpt in tool mode: each reason goes in <think>.")
    ] = False,
    allow_test: Annotated[bool, Option("--allow-test", help="Export test instances too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write a run's successful episodes as fine-tuning data, with a data card and a trainer's settings.

    Example: compbench export runs/train --format trl --out train.jsonl
    """
    from compbench.train.export import exporter, selection  # these bring in BrowserGym

    folder = RunFolder.open(run)
    view = selection.view_of(folder, observe, compact, prompt_tokens)
    jobs = selection.exportable(folder, view, allow_test)
    card = exporter.export(folder, with_progress(jobs, len(jobs), "Episodes"), view, format, per, out, think)
    if as_json:
        print_json({**card.model_dump(), "out": str(out)})
    else:
        print(f"Wrote {card.steps:,} steps of {card.episodes:,} episodes to {out}. See {out}.md.")
        if count := card.unrepeated_episodes:
            print(f"Left out, as they went otherwise in compbench's browser: {count:,}.")


def pool(
    run: Annotated[Path, Argument(metavar="DIR", help="A run on train seeds, with 4 repeats or more.")],
    out: Annotated[Path, Option(help="A new .json file.")],
    as_json: AsJson = False,
) -> None:
    """Freeze the instances that an agent sometimes passes, for reinforcement learning.

    Example: compbench pool runs/probe --out pool.json
    """
    kept, counts = freeze(RunFolder.open(run))
    kept.write(out)
    if as_json:
        print_json({"out": str(out), "sha256": kept.sha256, "kept": len(kept.members), "instances": counts})
    else:
        rows = ([band.capitalize(), n, "yes" if band in KEPT else "no"] for band, n in counts.most_common())
        print_table(["Band", "Instances", "Kept"], rows)
        print(f"\nInstances kept: {len(kept.members):,}. They are in {out}, with the hash {kept.sha256}.")
