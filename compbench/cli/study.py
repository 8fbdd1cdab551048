import signal
import threading
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from compbench.cli.output import AsJson, notify, print_json, print_table
from compbench.errors import UsageError
from compbench.runs.jobs import choose_jobs
from compbench.study.folder import DEFAULT_PORT, LINKS, USUAL_CASES, Study, checked_origin, most_cases
from compbench.study.questionnaire import CONSENT, Questionnaire
from compbench.study.status import statuses

Folder = Annotated[Path, Argument(metavar="DIR", help="The study's folder.")]
Url = Annotated[str | None, Option(help="Where participants find the server. It goes into the links.")]
_SUITE = "A named set of instances. By default human. l4-human has shifts."
_TASKS_EACH = "The most tasks for one person. By default 7, or one shift of each role."
_TIMEOUT = "Seconds for a task. By default 3,600, and with shifts 450 more for each case."

study = Typer(
    help="Have people do the tasks, with nothing but a link each.",
    epilog="Example: compbench study create studies/first --suite human --participants 15",
)


@study.command()
def create(
    folder: Folder,
    participants: Annotated[int, Option(min=1, max=1000, help="How many links to make.")],
    suite: Annotated[str | None, Option(help=_SUITE)] = None,
    task: Annotated[list[str] | None, Option(help="A task id or glob. May be repeated.")] = None,
    instances: Annotated[Path | None, Option(help="A CSV file with the columns task and seed.")] = None,
    seeds: Annotated[str | None, Option(help="Such as 0-4,9. By default the suite's, or 0.")] = None,
    tasks_each: Annotated[int | None, Option(min=1, max=50, help=_TASKS_EACH)] = None,
    deal: Annotated[int, Option(help="A number that fixes who gets which tasks.")] = 0,
    timeout: Annotated[int | None, Option(min=1, max=10**7, help=_TIMEOUT)] = None,
    url: Url = None,
    indicator: Annotated[bool, Option("--indicator", help="Show when a task is solved.")] = False,
    as_json: AsJson = False,
) -> None:
    """Deal tasks to participants, and write a link for each.

    Example: compbench study create studies/first --suite human --participants 15
    """
    jobs = choose_jobs(suite or (None if task or instances else "human"), task or [], seeds, instances)
    made = Study.create(
        folder, jobs, participants, each=tasks_each, seed=deal, url=url, indicator=indicator, timeout=timeout
    )
    if (cases := most_cases(jobs)) > USUAL_CASES:
        usual = f"People usually get shifts of {USUAL_CASES}, as in the suite l4-human."
        notify(f"Warning: a shift of {cases} may take hours, and its clock cannot be stopped. {usual}")
    covered, each = sum(job.repeat == 0 for job in made.run.manifest.jobs), len(made.plan.seats[0].tasks)
    if as_json:
        counts = {"participants": participants, "tasks_each": each, "instances": len(jobs)}
        print_json({**counts, "covered": covered, "links": str(folder / LINKS)})
        return
    print(f"Participants: {participants:,}. Tasks for each: {each}. Instances: {covered:,} of {len(jobs):,}.")
    print(f"Put your consent text in {folder / CONSENT}, and run: compbench study serve {folder}")
    print(f"The links to send out are in {folder / LINKS}")


@study.command()
def serve(
    folder: Folder,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = DEFAULT_PORT,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    url: Url = None,
) -> None:
    """Serve a study until Ctrl-C. Started again, it goes on where everyone was.

    Example: compbench study serve studies/first --port 8900
    """
    from compbench.study.server import serving  # brings in FastAPI, which --help should not wait for

    opened = Study.open(folder)
    forms, address = Questionnaire(folder), checked_origin(url) if url else opened.plan.url
    if host in ("0.0.0.0", "::") and not address:
        raise UsageError(f"No link can lead to {host}. Give --url, such as http://192.168.1.20:{port}.")
    with suppress(KeyboardInterrupt), serving(opened, forms, host, port) as server:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if forms.has_sample_consent:
            notify(f"Warning: {folder / CONSENT} is the sample. It names no researcher.")
        if not opened.point_links(address or server.url):
            notify(f"Warning: {LINKS} was edited, and does not lead to this address.")
        print(f"Serving the links in {folder / LINKS} at {server.url}", flush=True)
        threading.Event().wait()


@study.command()
def status(folder: Folder, as_json: AsJson = False) -> None:
    """Show how far each participant has got. --json adds their answers to the questions.

    Example: compbench study status studies/first
    """
    found = list(statuses(Study.open(folder)))
    if as_json:
        print_json([asdict(person) for person in found])
        return
    rows = []
    for person in found:
        tasks = (f"{person.done} of {person.assigned}", person.abandoned, person.passed)
        times = (f"{person.seconds / 60:.1f}", person.last_seen or "-")
        rows.append([person.participant, person.phase, *tasks, *times, person.code or "-"])
    headings = ["Participant", "At", "Done", "Abandoned", "Passed", "Minutes", "Last seen", "Completion code"]
    print_table(headings, rows)
    print(f"\n{sum(s.phase == 'finished' for s in found):,} of {len(found):,} have finished.")
    if begun := sum(person.under_way for person in found):
        print(f"Tasks under way, with time left: {begun:,}.")
    if abandoned := sum(person.abandoned for person in found):
        print(f"Tasks begun and not handed in, which count as failures: {abandoned:,}.")
