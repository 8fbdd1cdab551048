from typing import Annotated

from typer import Option

from compbench.cli.output import AsJson, print_json, print_table
from compbench.task import suites
from compbench.task.registry import get_task, list_tasks
from compbench.task.task import Task

_COLUMNS = ("id", "level", "skill", "family")


def tasks(
    level: Annotated[int | None, Option(help="Only this level: 1, 2, 3 or 4.")] = None,
    skill: Annotated[str | None, Option(help="Only this skill, or this category at L1.")] = None,
    suite: Annotated[str | None, Option(help="This suite's instances, each with its seed.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the tasks.

    Example: compbench tasks --level 3 --skill planning
    """
    rows = [_row(get_task(id)) for id in list_tasks(level, skill)]
    if suite:
        rows = [_row(get_task(id)) | {"seed": seed} for id, seed in suites.suite(suite)]
        rows = [row for row in rows if level in (None, row["level"]) and skill in (None, row["skill"])]
    if as_json:
        print_json(rows)
    else:
        columns = [*_COLUMNS, *["seed"] * bool(suite)]
        lines = ([*(row[name] for name in columns), "yes" if row["tools"] else "no"] for row in rows)
        print_table([*(name.capitalize() for name in columns), "Tools"], lines)


def _row(task: Task) -> dict[str, object]:
    return {name: getattr(task, name) for name in _COLUMNS} | {"tools": not task.browser_only}
