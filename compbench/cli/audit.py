from fnmatch import fnmatchcase
from typing import Annotated

import typer

from compbench.cli.options import Pack, Workers, mounted
from compbench.cli.output import AsJson, print_json, print_table, with_progress
from compbench.errors import UsageError
from compbench.runs.jobs import among, choose_jobs
from compbench.task.registry import get_packed, get_task, list_tasks

_MOST_CASES = 160
"""Ten shifts of 16."""
_BY_NAME_ONLY = "l4.*.1024"
"""One such shift costs nearly as much as all the rest of its role."""


def audit(
    task: Annotated[
        list[str] | None,
        typer.Option(help="A task id or glob. May be repeated. By default, all but shifts of 1024."),
    ] = None,
    seeds: Annotated[
        str | None, typer.Option(help="Such as 0-4,9. By default 0-9, and fewer for long shifts.")
    ] = None,
    pack: Pack = None,
    check: Annotated[
        list[str] | None, typer.Option(help="Such as stray-writes. May be repeated. By default, every check.")
    ] = None,
    browser: Annotated[bool, typer.Option("--browser", help="Add the checks that need a browser.")] = False,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Check that tasks pass right work and nothing else. Exits 1 if any check fails.

    Example: compbench audit --task 'l*.onboard.*' --seeds 0-4
    """
    if pack and seeds:
        raise UsageError("A pack's tasks have their own seeds. Leave out --seeds.")
    packed = among(mounted(pack), task or []) if pack else []
    jobs = [] if pack else choose_jobs(None, task or usual_tasks(), seeds or "0-9")
    ids = dict.fromkeys([*(each.id for each in packed), *(job.task for job in jobs)])
    if any(get_packed(job.task) for job in jobs):
        raise UsageError("That task is of a pack. Name the pack too, as in --pack frontier.")

    # These bring in BrowserGym, which --help should not wait for.
    from compbench.audit import auditor
    from compbench.audit.checks import CHECKS
    from compbench.audit.plan import SUITES, Plan
    from compbench.env.browser.install import find_browser
    from compbench.runs.workers import local_count

    plan = Plan(
        tasks=[get_task(id) for id in ids],
        seeds=list(dict.fromkeys(job.seed for job in jobs)),
        suites=() if task or pack else SUITES,
        browser=browser,
        checks=check or tuple(CHECKS),
        most_cases=None if seeds else _MOST_CASES,
    )
    left_out = [name for name in plan.checks if CHECKS[name].in_browser and not browser]
    if idle := [name for name in left_out if check and not CHECKS[name].tests]:
        raise UsageError(f"The check {idle[0]} runs only in a browser. Add --browser.")
    if browser:
        find_browser()  # its absence is one line now, and not a failure of every instance
    report = auditor.audit(plan, local_count(workers), with_progress)
    if as_json:
        print_json(report.model_dump())
        raise typer.Exit(report.failed)
    rows = [row for row in report.rows if row.name in plan.checks or row.failed]
    counts = ([row.name, row.fault, f"{row.tried:,}", f"{row.failed:,}", row.status] for row in rows)
    print_table(["Check", "Fault", "Tried", "Failed", "Result"], counts)
    if report.guessing:
        shares = (
            [it.suite, it.instances, *map(_share, (it.blind, it.first_named, it.at_random, it.unasked))]
            for it in report.guessing
        )
        policies = ["Blind", "Look, first named", "Look, at random", "Never asks"]
        print()
        print_table(["Guessing on", "Instances", *policies], shares)
    if report.shortcuts:
        rates = (
            [it.role, it.name, it.shifts, _share(it.passed), _share(it.right)] for it in report.shortcuts
        )
        print()
        print_table(["Role", "Shortcut", "Shifts", "Shifts passed", "Cases right"], rates)
    for row in (row for row in rows if row.failed):
        print(f"\n{row.name}: {row.fault}", *row.failures, sep="\n  ")
        if more := row.failed - len(row.failures):
            print(f"  and {more:,} more")
    if partly := [row.name for row in rows if row.name in left_out and row.status != "no cases"]:
        print(f"\nThese checks need --browser to run in full: {', '.join(partly)}.")
    raise typer.Exit(report.failed)


def usual_tasks() -> list[str]:
    return [id for id in list_tasks() if not fnmatchcase(id, _BY_NAME_ONLY)]


def _share(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
