from pathlib import Path
from typing import Annotated, Literal

import typer

from compbench.cli.output import AsJson, print_json, with_progress
from compbench.runs.folder import RunFolder


def export(
    run: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")],
    out: Annotated[Path, typer.Option(help="A new JSONL file.")],
    format: Annotated[
        Literal["trl"], typer.Option(help="trl: a prompt and a completion for each step.")
    ] = "trl",
    allow_test: Annotated[bool, typer.Option("--allow-test", help="Export test instances too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write a run's successful episodes as fine-tuning data.

    Example: compbench export runs/train --format trl --out train.jsonl
    """
    from compbench.runs.export import exportable, trl_rows, write_jsonl  # brings in BrowserGym

    folder = RunFolder.open(run)
    results = exportable(folder, allow_test)
    episodes = with_progress(results, len(results), "Episodes")
    rows = write_jsonl((row for result in episodes for row in trl_rows(folder, result)), out)
    if as_json:
        print_json({"episodes": len(results), "rows": rows, "out": str(out)})
    else:
        print(f"Wrote {rows:,} steps of {len(results):,} episodes to {out}")
