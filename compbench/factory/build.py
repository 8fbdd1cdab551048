"""Building a pack: each task is drafted, repaired and demonstrated, and stored as soon as it is done."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from compbench.factory import drafting
from compbench.factory.assistant import Assistant
from compbench.factory.drafting import FREE_INTENT, Difficulty, Plan, Rounds, Slot, repair
from compbench.factory.knowledge import intents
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

PLANS = 40
"""How many graphs are tried for one slot in the pack."""

_ORACLE = Settings(mode="tools", observe="text")
_BATCH = 200


@dataclass(frozen=True)
class Attempts:
    """What came of one slot in the pack."""

    drafts: list[Rounds]
    """The defects of each draft. All but the last were discarded."""
    task: Packed | None = None
    demonstration: Trace | None = None


def slots(
    count: int, seed: int, split: Split, difficulty: Difficulty, assistant: Assistant | None = None
) -> list[Slot]:
    """The intents take turns. A larger pack begins with the smaller one."""
    dice = Dice("pack", seed, split, difficulty.model_dump_json(), assistant and assistant.key)
    key = f"{dice.getrandbits(32):08x}"
    names = [FREE_INTENT] if assistant and assistant.intent else list(intents())
    return [Slot(key, index, split, difficulty, names[index % len(names)]) for index in range(count)]


def build(out: Path, slots: Sequence[Slot], assistant: Assistant | None, workers: int) -> Iterator[Attempts]:
    """The pack's folder is also a run folder, which holds the demonstrations."""
    folder = RunFolder.create(out, runner.plan(*_teacher(assistant), [_job(slot) for slot in slots]))
    with writing(out):
        append(out / FILE, lines(Header(benchmark_version=BENCHMARK_VERSION), []))
    with process_pool(workers) as pool:
        for start in range(0, len(slots), _BATCH):
            for future in [pool.schedule(make, [slot, assistant]) for slot in slots[start:][:_BATCH]]:
                made: Attempts = future.result()
                with writing(out):
                    append(out / FILE, line_of(made.task) if made.task else b"")
                if made.demonstration:
                    folder.add(made.demonstration)
                yield made


def make(slot: Slot, assistant: Assistant | None = None) -> Attempts:
    """The oracle must pass for a task to be kept, and the teacher for its demonstration to be."""
    plans = assistant.plans(slot) if assistant and assistant.intent else drafting.plans(slot)
    drafts: list[Rounds] = []
    for attempt, plan in enumerate(islice(plans, PLANS)):
        task, rounds = _draft(slot, plan, attempt, assistant)
        if rounds:
            drafts.append(rounds)
        if not task or rounds[-1]:
            continue
        mount([task])
        trace = play("oracle", _ORACLE, _job(slot))
        if trace.result.success:
            trace = play(*_teacher(assistant), _job(slot)) if assistant and assistant.teaches else trace
            return Attempts(drafts, task, trace if trace.result.success else None)
        cause = trace.result.cause if trace.result.error else "its work is wrong"
        rounds.append([Defect("cannot be executed", f"The oracle fails: {cause}")])
    return Attempts(drafts)


def _draft(
    slot: Slot, plan: Plan | Defect, attempt: int, assistant: Assistant | None
) -> tuple[Packed | None, Rounds]:
    if isinstance(plan, Defect):
        return None, [[plan]]
    redraw = partial(drafting.draft, slot, plan, slot.dice("values", attempt))
    try:
        if not (draft := redraw()):
            return None, []
    except (LookupError, TypeError, ValueError) as error:
        if slot.intent != FREE_INTENT:
            raise
        # A model's graph may be well typed and still ask for what this company or the writer lacks.
        return None, [[Defect("cannot be executed", f"It cannot be written out: {error!r}")]]
    second = assistant.probe if assistant and assistant.probes else None
    draft, rounds = repair(draft, draft, redraw, second)
    if not rounds[-1] and assistant and assistant.rewords:  # only now, as new values would undo it
        draft, rounds[-1:] = repair(assistant.reworded(draft), draft, lambda: None, second)
    return draft, rounds


def _teacher(assistant: Assistant | None) -> tuple[str, Settings]:
    if assistant and assistant.teaches:
        return "llm", _ORACLE.model_copy(update={"model": assistant.model})
    return "oracle", _ORACLE


def _job(slot: Slot) -> Job:
    return Job(task=f"l3.{slot.intent}.{slot.variant}", seed=slot.seed)
