"""The commands that check a stored run: its verdicts, and its pages."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from compbench.cli.options import Workers
from compbench.cli.output import AsJson, inert, print_json, print_table, with_progress
from compbench.errors import UsageError
from compbench.grading.verdict import Verdict
from compbench.runs import regrade as library
from compbench.runs.folder import RunFolder
from compbench.runs.workers import local_count

Run = Annotated[Path, Argument(metavar="DIR", help="A run folder. It is never changed.")]


def regrade(
    run: Run,
    out: Annotated[Path | None, Option(help="A new folder for the run with its new verdicts.")] = None,
    as_json: AsJson = False,
) -> None:
    """Grade a stored run again, with no browser, and list the verdicts that changed.

    Example: compbench regrade runs/first --out runs/first-regraded
    """
    folder = RunFolder.open(run)
    results = list(folder.counted_results())
    with library.successor(folder, out) if out else nullcontext() as into:
        regrading = library.regrade(folder, with_progress(results, len(results), "Episodes"), into)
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


def replay(run: Run, workers: Workers = None, as_json: AsJson = False) -> None:
    """Play a run's stored actions again. Exits 1 if an instance, an observation or a verdict differs.

    Example: compbench replay runs/first
    """
    from compbench.runs.replay import replay_all  # BrowserGym, which --help should not wait for

    folder = RunFolder.open(run)
    folder.require_agent("replayed")
    folder.mount_pack()
    if not (results := [result for result in folder.results() if result.fingerprint]):  # others have no files
        raise UsageError(f"{run} has no episode to replay.")
    replays = replay_all(folder, results, local_count(workers, len(results)))
    replays = with_progress(replays, len(results), "Episodes")
    faulty = [each for each in replays if each.refusal or each.differences]
    same = len(results) - len(faulty)
    if as_json:
        print_json({"episodes": len(results), "same": same, "others": [each.model_dump() for each in faulty]})
        raise Exit(bool(faulty))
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
    print(f"{same:,} of {len(results):,} episodes replay the same.")
    raise Exit(bool(faulty))
