from pathlib import Path
from typing import Annotated

import typer

from compbench.cli.output import AsJson, print_json, print_table
from compbench.runs.folder import RunFolder
from compbench.train.pool import KEPT, freeze


def pool(
    run: Annotated[Path, typer.Argument(metavar="DIR", help="A run on train seeds, with 4 repeats or more.")],
    out: Annotated[Path, typer.Option(help="A new .json file.")],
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
