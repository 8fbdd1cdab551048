import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from compbench.cli.output import AsJson, print_json, print_table
from compbench.errors import UsageError
from compbench.runs.format import TIME_LIMIT
from compbench.runs.jobs import choose_jobs
from compbench.study import links

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The study's folder.")]
Url = Annotated[str | None, typer.Option(help="Where participants find the server. It goes into the links.")]

study = typer.Typer(
    help="Have people do the tasks, with nothing but a link each.",
    epilog="Example: compbench study create studies/first --suite human --participants 15",
)


@study.command()
def create(
    folder: Folder,
    participants: Annotated[int, typer.Option(min=1, max=1000, help="How many links to make.")],
    suite: Annotated[str | None, typer.Option(help="A named set of instances. By default human.")] = None,
    task: Annotated[list[str] | None, typer.Option(help="A task id or glob. May be repeated.")] = None,
    instances: Annotated[Path | None, typer.Option(help="A CSV file with the columns task and seed.")] = None,
    seeds: Annotated[str | None, typer.Option(help="Such as 0-4,9. By default the suite's, or 0.")] = None,
    tasks_each: Annotated[int, typer.Option(min=1, max=50, help="The most tasks for one person.")] = 7,
    deal: Annotated[int, typer.Option(help="A number that fixes who gets which tasks.")] = 0,
    timeout: Annotated[int, typer.Option(min=1, max=10**7, help="Seconds for a task.")] = TIME_LIMIT,
    url: Url = None,
    indicator: Annotated[bool, typer.Option("--indicator", help="Show when a task is solved.")] = False,
    as_json: AsJson = False,
) -> None:
    """Deal tasks to participants, and write a link for each.

    Example: compbench study create studies/first --suite human --participants 15
    """
    from compbench.study.plan import Study

    jobs = choose_jobs(suite or (None if task or instances else "human"), task or [], seeds, instances)
    address = None if url is None else links.checked_origin(url)
    made = Study.create(
        folder,
        jobs,
        participants,
        each=tasks_each,
        seed=deal,
        url=address,
        indicator=indicator,
        timeout=timeout,
    )
    covered, each = (
        len({(job.task, job.seed) for job in made.run.manifest.jobs}),
        len(made.plan.seats[0].tasks),
    )
    if as_json:
        counts = {
            "participants": participants,
            "tasks_each": each,
            "instances": len(jobs),
            "covered": covered,
        }
        print_json({**counts, "links": str(folder / links.LINKS)})
        return
    print(f"Participants: {participants:,}. Tasks for each: {each}. Instances: {covered:,} of {len(jobs):,}.")
    print(f"Put your consent text in {folder / 'consent.md'}, and run: compbench study serve {folder}")
    print(f"The links to send out are in {folder / links.LINKS}")


@study.command()
def serve(
    folder: Folder,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = links.DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    url: Url = None,
) -> None:
    """Serve a study until Ctrl-C. Started again, it goes on where everyone was.

    Example: compbench study serve studies/first --port 8900
    """
    from compbench.runs.files import writing
    from compbench.study.paperwork import CONSENT, Paperwork
    from compbench.study.plan import Study
    from compbench.study.service import serving  # brings in FastAPI, which --help should not wait for

    opened = Study.open(folder)
    paperwork, address = Paperwork.read(folder), links.checked_origin(url) if url else opened.plan.url
    if host in ("0.0.0.0", "::") and not address:
        raise UsageError(f"No link can lead to {host}. Give --url, such as http://192.168.1.20:{port}.")
    with suppress(KeyboardInterrupt), serving(opened, paperwork, host, port) as server:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if paperwork.is_stock:
            print(f"Warning: {folder / CONSENT} is the sample. It names no researcher.", file=sys.stderr)
        with writing(folder):
            if not links.point_links(folder, opened.tokens, address or server.url):
                print(
                    f"Warning: {links.LINKS} was edited, and does not lead to this address.", file=sys.stderr
                )
        print(f"Serving the links in {folder / links.LINKS} at {server.url}", flush=True)
        threading.Event().wait()


@study.command()
def status(folder: Folder, as_json: AsJson = False) -> None:
    """Show how far each participant has got. --json adds their answers to the questions.

    Example: compbench study status studies/first
    """
    from compbench.study.plan import Study
    from compbench.study.status import standings

    found = standings(Study.open(folder))
    if as_json:
        print_json([standing.model_dump() for standing in found])
        return
    rows = [
        [
            s.participant,
            s.phase,
            f"{s.done} of {s.assigned}",
            s.abandoned,
            s.passed,
            f"{s.seconds / 60:.1f}",
            s.last_seen or "-",
            s.code or "-",
        ]
        for s in found
    ]
    headings = ["Participant", "At", "Done", "Abandoned", "Passed", "Minutes", "Last seen", "Completion code"]
    print_table(headings, rows)
    print(f"\n{sum(s.phase == 'finished' for s in found):,} of {len(found):,} have finished.")
    if begun := sum(standing.under_way for standing in found):
        print(f"Tasks under way, with time left: {begun:,}.")
    if abandoned := sum(standing.abandoned for standing in found):
        print(f"Tasks begun and not handed in, which count as failures: {abandoned:,}.")
