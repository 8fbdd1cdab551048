from pathlib import Path
from typing import Annotated

import typer

from compbench.cli.options import Workers
from compbench.cli.output import AsJson, inert, print_json, print_table, with_progress
from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.workers import local_count


def replay(
    run: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder. It is never changed.")],
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Play a run's stored actions again. Exits 1 if an instance, an observation or a verdict differs.

    Example: compbench replay runs/first
    """
    from compbench.runs.replay import replay_all, replayable  # BrowserGym, which --help should not wait for

    folder = RunFolder.open(run)
    if not (results := replayable(folder)):
        raise UsageError(f"{run} has no episode to replay.")
    replays = replay_all(folder, results, local_count(workers, len(results)))
    faulty = [
        each for each in with_progress(replays, len(results), "Episodes") if each.refusal or each.differences
    ]
    if as_json:
        same = len(results) - len(faulty)
        print_json({"episodes": len(results), "same": same, "others": [each.model_dump() for each in faulty]})
        raise typer.Exit(bool(faulty))
    rows = [
        [each.task, each.seed, each.repeat, it.step, it.part, inert(it.stored), inert(it.replayed)]
        for each in faulty
        for it in each.differences
    ]
    if rows:
        print_table(["Task", "Seed", "Repeat", "Step", "Part", "Stored", "Replayed"], rows)
    for each in faulty:
        if each.refusal:
            print(inert(f"{each.task} seed {each.seed} was not replayed. {each.refusal}"))
    print(f"{len(results) - len(faulty):,} of {len(results):,} episodes replay the same.")
    raise typer.Exit(bool(faulty))
