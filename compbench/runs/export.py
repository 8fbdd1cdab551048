"""Successful episodes as fine-tuning data."""

import json
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from compbench.agents.prompt import DEFAULT_BUDGET, Messages, Move, Turn, completion, prompt
from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import Result
from compbench.work.splits import TRAIN_SEEDS, is_for_training


def exportable(folder: RunFolder, allow_test: bool) -> list[Result]:
    if folder.manifest.settings.observe == "screenshot":
        raise UsageError(f"{folder.path} has no accessibility trees. Run again with --observe text or full.")
    passed = sorted((r for r in folder.results() if r.success), key=lambda r: (r.task, r.seed, r.repeat))
    if not passed:
        raise UsageError(f"{folder.path} has no successful episode to export.")
    tests = [result for result in passed if not is_for_training(result.family, result.seed)]
    if tests and not allow_test:
        raise UsageError(
            f"{len(tests)} episodes are kept for testing, such as {tests[0].task} on seed {tests[0].seed}. "
            f"Run on seeds from {TRAIN_SEEDS.start}, or pass --allow-test."
        )
    return passed


def trl_rows(folder: RunFolder, result: Result) -> Iterator[dict[str, Messages]]:
    """A row for each action that worked. One that drew an error stays in the history only."""
    goal, history, model = folder.grading(result).goal, list[Turn](), folder.manifest.settings.model
    budget = model.prompt_tokens if model else DEFAULT_BUDGET
    for step, following in pairwise(folder.steps(result)):
        assert step.action is not None
        move = Move(step.action, step.reasoning, step.notes)
        if not following.last_action_error:
            yield {"prompt": prompt(goal, history, step.tree, budget=budget), "completion": completion(move)}
        history.append(Turn(move, following.last_action_error or following.reply))


def write_jsonl(rows: Iterable[object], out: Path) -> int:
    """Write a new file, whole or not at all, and return the number of rows."""
    if out.exists():
        raise UsageError(f"{out} already exists. Give --out a new file.")
    partial, count = out.with_name(f"{out.name}.partial"), 0
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("w", encoding="utf-8") as file:
            for row in rows:
                file.write(json.dumps(row) + "\n")
                count += 1
        partial.rename(out)
    except OSError as error:
        raise UsageError(f"Cannot write {out}: {error.strerror}. Give --out another file.") from None
    finally:
        if partial.exists():
            partial.unlink()
    return count
