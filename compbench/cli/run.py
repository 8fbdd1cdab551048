import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from compbench.cli.output import AsJson, print_json, print_table, with_progress
from compbench.env.browser import Observe
from compbench.runs.format import Settings
from compbench.runs.jobs import choose_jobs
from compbench.runs.tally import Tally, by_level

_CORES = os.cpu_count() or 1


def run(
    agent: Annotated[str, typer.Option(help="oracle, or module:attribute for a BrowserGym agent.")],
    out: Annotated[Path, typer.Option(help="A new folder for the results.")],
    suite: Annotated[str | None, typer.Option(help="A named set of instances, such as smoke.")] = None,
    task: Annotated[list[str] | None, typer.Option(help="A task id or glob. May be repeated.")] = None,
    seeds: Annotated[str | None, typer.Option(help="Such as 0-4,9. By default the suite's, or 0.")] = None,
    observe: Annotated[Observe, typer.Option(help="What observations hold.")] = "full",
    max_steps: Annotated[int | None, typer.Option(min=1, help="By default 50, 150 or 200 by level.")] = None,
    workers: Annotated[int, typer.Option(min=1, help="Episodes played at once.")] = min(_CORES, 4),
    as_json: AsJson = False,
) -> None:
    """Let an agent play episodes, and store them. Exits 1 if any got no verdict.

    Example: compbench run --agent oracle --task 'l1.*' --seeds 0-4 --out runs/first
    """
    from compbench.runs import runner  # brings in BrowserGym, which --help should not wait for

    jobs = choose_jobs(suite, task or [], seeds)
    sys.path.append(str(Path.cwd()))  # where an agent's module usually is
    folder = runner.prepare(out, agent, Settings(observe=observe, max_steps=max_steps), jobs)
    results = []
    for result in with_progress(runner.run(folder, workers), len(jobs), "Episodes"):
        results.append(result)
        if result.error:
            print(
                f"{result.task} seed {result.seed}: {result.status}: {result.error.splitlines()[-1]}",
                file=sys.stderr,
            )
    tallies = by_level(results)
    if as_json:
        print_json([tally.model_dump() for tally in tallies])
    else:
        print_table(
            ["Level", "Episodes", "Passed", "Success", "Progress", "Steps", "Errors"], map(_row, tallies)
        )
        print(f"\nThe results are in {out.resolve()}")
    raise typer.Exit(any(tally.errors for tally in tallies))


def _row(tally: Tally) -> list[object]:
    means = ["-"] * 3
    if tally.errors < tally.episodes:
        means = [f"{tally.success:.1%}", f"{tally.progress:.1%}", f"{tally.steps:.1f}"]
    return [f"L{tally.level}", tally.episodes, tally.passed, *means, tally.errors]
