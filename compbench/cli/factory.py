import signal
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text
from rich.tree import Tree

from compbench.agents.keys import KEY
from compbench.agents.model import Model
from compbench.cli.options import Pack, Workers, checked_url, mounted
from compbench.cli.output import AsJson, inert, print_json, print_table, unguarded, with_progress
from compbench.errors import ServerError, UsageError
from compbench.task.packs import nodes as n
from compbench.task.packs.format import MAX_TASKS, Packed
from compbench.task.packs.graph import deliverables, inferences, sources
from compbench.task.registry import get_packed, get_task
from compbench.task.splits import Split

factory = typer.Typer(
    help="Make new L3 tasks, planned backward from their deliverables.",
    epilog="Example: compbench factory build --count 100 --seed 1 --out packs/first",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@factory.command()
def build(
    count: Annotated[int, typer.Option(min=1, max=MAX_TASKS, help="How many tasks.")],
    out: Annotated[Path, typer.Option(help="A new folder.")],
    seed: Annotated[int, typer.Option(help="The same options give the same pack.")] = 0,
    split: Annotated[Split, typer.Option(help="The splits share no graph shape.")] = "train",
    depth: Annotated[int | None, typer.Option(min=2, max=7, help="The fewest dependent inferences.")] = None,
    breadth: Annotated[int | None, typer.Option(min=1, max=3, help="Conditions, and more sources.")] = None,
    distractors: Annotated[int | None, typer.Option(min=0, max=10, help="Near misses beside facts.")] = None,
    workers: Workers = None,
    model: Annotated[str | None, typer.Option(help="A model, for the four options that follow.")] = None,
    base_url: Annotated[str | None, typer.Option(help=f"Its server. The key is {KEY}.")] = None,
    intent: Annotated[str | None, typer.Option(help="The model plans graphs for this, in words.")] = None,
    reword: Annotated[bool, typer.Option("--reword", help="It rewords tickets, notes and articles.")] = False,
    probe: Annotated[bool, typer.Option("--probe", help="It is a second probe.")] = False,
    teach: Annotated[bool, typer.Option("--teach", help="It gives the demonstrations.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write a pack of tasks, their demonstrations and a report of defects. Exits 1 if it falls short.

    Example: compbench factory build --count 100 --seed 1 --out packs/first
    """
    if len({bool(model), bool(base_url), bool(intent or reword or probe or teach)}) > 1:
        raise UsageError("--model and --base-url go together, with --intent, --reword, --probe or --teach.")
    if intent and (depth or breadth):
        raise UsageError("With --intent the model plans. Leave out --depth and --breadth.")

    from compbench.factory import build as building  # these bring in BrowserGym
    from compbench.factory.assistant import Assistant
    from compbench.factory.drafting import Difficulty
    from compbench.factory.report import REPORT, BuildReport
    from compbench.runs.workers import local_count

    assistant, report = None, BuildReport(asked=count)
    if model and base_url:
        served = Model(name=model, base_url=checked_url(base_url), reply_tokens=8192, part="factory")
        assistant = Assistant(served, intent, reword, probe, teach)
    difficulty = Difficulty(depth=depth, breadth=breadth, distractors=distractors)
    slots = building.slots(count, seed, split, difficulty, assistant)
    progress = building.build(out, slots, assistant, local_count(workers, count))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    interrupted = False
    try:
        for made in with_progress(progress, count, "Tasks"):
            report.add(made)
    except (KeyboardInterrupt, ServerError) as stop:
        interrupted = isinstance(stop, KeyboardInterrupt)
        print(f"Stopped. The finished tasks are stored. {inert(str(stop))}".strip(), file=sys.stderr)
    (out / REPORT).write_text(report.markdown(), encoding="utf-8")
    if as_json:
        print_json(report.model_dump())
    else:
        print_table(["Defect, as a share of drafts", "Before repair", "After repair"], report.rows())
        print(f"\n{report.summary} They are in {out}.")
    if interrupted:
        raise typer.Exit(130)
    if report.tasks < count:
        remedy = f"See {out / REPORT}, or lower --depth or --breadth."
        print(f"That is {count - report.tasks:,} short. {remedy}", file=sys.stderr)
    raise typer.Exit(report.tasks < count)


@factory.command()
def show(
    id: Annotated[str | None, typer.Argument(metavar="ID", help="Without it, the ids are listed.")] = None,
    pack: Pack = None,
    as_json: AsJson = False,
) -> None:
    """Draw a task's graph, with the planner's values. They give the result away.

    Example: compbench factory show --pack frontier
    """
    tasks = mounted(pack or Path("frontier"))
    if not id:
        print_json([task.id for task in tasks]) if as_json else print(*(task.id for task in tasks), sep="\n")
    elif not (task := get_packed(get_task(id).id)):
        raise UsageError(f"{id} is not from the factory, and has no graph. Name a task of a pack.")
    elif as_json:
        print_json(task.model_dump(mode="json"))
    else:
        with unguarded():
            Console(width=None if sys.stdout.isatty() else 200).print(drawing(task))


def drawing(task: Packed) -> Tree:
    """A task's graph as a tree that grows backward from the deliverable."""
    nodes, drawn = {node.term: node for node in task.graph}, set[str]()

    def grow(parent: Tree, node: n.Node) -> None:
        if node.term in drawn:
            parent.add(Text(f"{node.term} (above)", "dim"))
            return
        drawn.add(node.term)
        branch = parent.add(_label(node, task.values.get(node.term)))
        for term in node.inputs.values():
            grow(branch, nodes[term])

    about = f"{inferences(task.graph)} inferences deep, from {len(sources(task.graph))} sources"
    tree = Tree(Text(f"{task.id}, seed {task.seed}: {about}", "bold"))
    for node in deliverables(task.graph):
        grow(tree, node)
    return tree


def _label(node: n.Node, value: str | None) -> Text:
    own = node.model_dump(exclude={"term", "op", "type", "carrier", "slot", *node.inputs}, exclude_none=True)
    details = " ".join(f"{name}={each}" for name, each in own.items() if each != "")
    carrier = n.carrier_of(node)
    return Text.assemble(
        (node.term, "bold"),
        f" = {value}" if value else "",
        (f"  {node.op} {details}".rstrip() if node.op != "given" else "", "cyan"),
        (f"  [{carrier}]" if carrier else "", "green"),
    )
