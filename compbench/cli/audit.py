from typing import Annotated

import typer

from compbench.cli.options import Pack, Workers, mounted
from compbench.cli.output import AsJson, print_json, print_table, with_progress
from compbench.errors import UsageError
from compbench.runs.jobs import among, choose_jobs
from compbench.task.registry import get_packed, get_task


def audit(
    task: Annotated[
        list[str] | None, typer.Option(help="A task id or glob. May be repeated. By default, every task.")
    ] = None,
    seeds: Annotated[str | None, typer.Option(help="Such as 0-4,9. By default 0-9.")] = None,
    pack: Pack = None,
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
    jobs = [] if pack else choose_jobs(None, task or ["*"], seeds or "0-9")
    if any(get_packed(job.task) for job in jobs):
        raise UsageError("That task is of a pack. Name the pack too, as in --pack frontier.")

    from compbench.audit import auditor, packs  # these bring in BrowserGym, which --help should not wait for
    from compbench.env.browser.install import find_browser
    from compbench.runs.workers import local_count

    if browser:
        find_browser()  # its absence is one line now, and not a failure of every instance
    if pack:
        report = packs.audit_pack(packed, browser, local_count(workers), with_progress)
    else:
        plan = auditor.Plan(
            tasks=[get_task(id) for id in dict.fromkeys(job.task for job in jobs)],
            seeds=list(dict.fromkeys(job.seed for job in jobs)),
            suites=() if task else auditor.SUITES,
            browser=browser,
        )
        report = auditor.audit(plan, local_count(workers), with_progress)
    if as_json:
        print_json(report.model_dump())
        raise typer.Exit(report.failed)
    print_table(
        ["#", "Fault", "Tried", "Failed", "Result"],
        ([row.number, row.fault, f"{row.tried:,}", f"{row.failed:,}", row.status] for row in report.rows),
    )
    print()
    print_table(
        ["Guessing on", "Instances", "Blind", "Look, first named", "Look, at random", "Never asks"],
        (
            [
                each.suite,
                each.instances,
                *(
                    "-" if x is None else f"{x:.1%}"
                    for x in (each.blind, each.first_named, each.at_random, each.unasked)
                ),
            ]
            for each in report.guessing
        ),
    )
    for row in (row for row in report.rows if row.failed):
        print(f"\n{row.number}. {row.fault}", *row.failures, sep="\n  ")
        if more := row.failed - len(row.failures):
            print(f"  and {more:,} more")
    if not browser:
        print("\nRows 9 and 10, and parts of 16 to 18, need --browser.")
    raise typer.Exit(report.failed)
