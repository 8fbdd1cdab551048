"""Building a pack: each task is drafted, inspected and taught, and stored as soon as it is done."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from compbench.factory import drafting
from compbench.factory.assistant import Assistant
from compbench.factory.drafting import FREE_INTENT, Dials, Place, Sketch
from compbench.factory.gates import inspect
from compbench.factory.lore import intents
from compbench.runs import runner
from compbench.runs.files import append, writing
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Settings, Trace
from compbench.runs.play import play
from compbench.runs.workers import process_pool
from compbench.task.packs.format import FILE, Header, Packed, line_of, lines
from compbench.task.packs.procedure import Defect
from compbench.task.registry import mount
from compbench.task.splits import Split
from compbench.task.version import BENCHMARK_VERSION
from compbench.world.dice import Dice

SKETCHES = 40
"""How many graphs are tried for one place in the pack."""

_ORACLE = Settings(mode="tools", observe="text")
_BATCH = 200


@dataclass
class Made:
    """What came of one place in the pack."""

    drafts: list[Sequence[Sequence[Defect]]] = field(default_factory=list)
    """For each draft, the defects of each round. All but the last were discarded."""
    task: Packed | None = None
    demonstration: Trace | None = None


def places(
    count: int, seed: int, split: Split, dials: Dials, assistant: Assistant | None = None
) -> list[Place]:
    """The intents take turns. A larger pack begins with the smaller one."""
    dice = Dice("pack", seed, split, dials.model_dump_json(), assistant and assistant.key)
    key = f"{dice.getrandbits(32):08x}"
    names = [FREE_INTENT] if assistant and assistant.intent else list(intents())
    return [Place(key, index, split, dials, names[index % len(names)]) for index in range(count)]


def build(out: Path, places: Sequence[Place], assistant: Assistant | None, workers: int) -> Iterator[Made]:
    """The pack's folder is also a run folder, which holds the demonstrations."""
    folder = RunFolder.create(out, runner.plan(*_teacher(assistant), [_job(place) for place in places]))
    with writing(out):
        append(out / FILE, lines(Header(benchmark_version=BENCHMARK_VERSION), []))
    with process_pool(workers) as pool:
        for start in range(0, len(places), _BATCH):
            for future in [pool.schedule(make, [place, assistant]) for place in places[start:][:_BATCH]]:
                made: Made = future.result()
                with writing(out):
                    append(out / FILE, line_of(made.task) if made.task else b"")
                if made.demonstration:
                    folder.add(made.demonstration)
                yield made


def make(place: Place, assistant: Assistant | None = None) -> Made:
    made = Made()
    planned = assistant.sketches(place) if assistant and assistant.intent else drafting.sketches(place)
    for attempt, sketch in enumerate(islice(planned, SKETCHES)):
        if isinstance(sketch, Defect):
            made.drafts.append([[sketch]])
        elif (task := _inspected(place, sketch, attempt, assistant, made)) and _taught(
            place, task, assistant, made
        ):
            made.task = task
            break
    return made


def _inspected(
    place: Place, sketch: Sketch, attempt: int, assistant: Assistant | None, made: Made
) -> Packed | None:
    redraw = partial(drafting.draft, place, sketch, place.dice("values", attempt))
    try:
        draft = redraw()
    except (LookupError, TypeError, ValueError) as error:
        if place.intent != FREE_INTENT:
            raise
        # A model's graph may be well typed and still ask for what this company or the writer lacks.
        made.drafts.append([[Defect("cannot be executed", f"It cannot be written out: {error!r}")]])
        return None
    if not draft:
        return None
    second = assistant.probe if assistant and assistant.probes else None
    inspection = inspect(draft, redraw, second)
    rounds = inspection.rounds
    if inspection.passed and assistant and assistant.rewords:  # only now, as new values would undo it
        inspection = inspect(assistant.reworded(inspection.draft), lambda: None, second)
        rounds = [*rounds[:-1], *inspection.rounds]
    made.drafts.append(rounds)
    return inspection.draft.task if inspection.passed else None


def _taught(place: Place, task: Packed, assistant: Assistant | None, made: Made) -> bool:
    """The oracle must pass for the task to be kept, and the teacher for its demonstration to be."""
    mount([task])
    trace = play("oracle", _ORACLE, _job(place))
    if not trace.result.success:
        cause = trace.result.cause if trace.result.error else "its work is wrong"
        made.drafts[-1] = [*made.drafts[-1], [Defect("cannot be executed", f"The oracle fails: {cause}")]]
        return False
    if assistant and assistant.teaches:
        trace = play(*_teacher(assistant), _job(place))
    made.demonstration = trace if trace.result.success else None
    return True


def _teacher(assistant: Assistant | None) -> tuple[str, Settings]:
    if assistant and assistant.teaches:
        return "llm", _ORACLE.model_copy(update={"model": assistant.model})
    return "oracle", _ORACLE


def _job(place: Place) -> Job:
    return Job(task=f"l3.{place.intent}.{place.variant}", seed=place.seed)
