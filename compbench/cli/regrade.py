from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from compbench.cli.output import AsJson, print_json, print_table, with_progress
from compbench.grading.verdict import Verdict
from compbench.runs import regrade as library
from compbench.runs.folder import RunFolder


def regrade(
    run: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder. It is never changed.")],
    out: Annotated[Path | None, typer.Option(help="A new folder for the run with its new verdicts.")] = None,
    as_json: AsJson = False,
) -> None:
    """Grade a stored run again, with no browser, and list the verdicts that changed.

    Example: compbench regrade runs/first --out runs/first-regraded
    """
    folder = RunFolder.open(run)
    results = list(folder.counted_results())
    with library.successor(folder, out) if out else nullcontext() as into:
        episodes = with_progress(results, len(results), "Episodes")
        regrading = library.regrade(folder, episodes, into)
    if as_json:
        print_json(regrading.model_dump(mode="json"))
        return
    if regrading.changed:
        print_table(["Task", "Seed", "Repeat", "Before", "After"], map(_row, regrading.changed))
        print()
    print(f"{len(regrading.changed):,} of {regrading.regraded:,} verdicts changed.")
    if regrading.skipped:
        print(f"Episodes that left nothing to grade: {regrading.skipped:,}.")
    if out:
        print(f"The regraded run is in {out.resolve()}")


def _row(revision: library.Revision) -> list[object]:
    before, after = _words(revision.before), _words(revision.after)
    if after == before:
        after += ", for other reasons"
    return [revision.task, revision.seed, revision.repeat, before, after]


def _words(verdict: Verdict) -> str:
    return "passed" if verdict.success else f"failed at {verdict.progress:.0%}"
