from typing import Annotated

import typer

from compbench.cli.output import AsJson, print_json, print_table
from compbench.work.registry import get_task, list_tasks

_COLUMNS = ("id", "level", "skill", "family")


def tasks(
    level: Annotated[int | None, typer.Option(help="Only this level: 1, 2 or 3.")] = None,
    skill: Annotated[str | None, typer.Option(help="Only this skill, or this category at L1.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the tasks.

    Example: compbench tasks --level 3 --skill planning
    """
    rows = [
        {name: getattr(task, name) for name in _COLUMNS} | {"tools": not task.browser_only}
        for task in map(get_task, list_tasks(level, skill))
    ]
    if as_json:
        print_json(rows)
    else:
        lines = ([*(row[name] for name in _COLUMNS), "yes" if row["tools"] else "no"] for row in rows)
        print_table([*(name.capitalize() for name in _COLUMNS), "Tools"], lines)
