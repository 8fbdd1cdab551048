"""Writes gallery.md from the built-in tasks. `make docs` runs it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from compbench.grading.ending import CLOSING
from compbench.task.instance import stage
from compbench.task.registry import built_in, match_tasks
from compbench.task.shifts.events import ANSWER
from compbench.task.shifts.role import Role
from compbench.task.splits import HELD_OUT_FAMILIES, TRAIN_SEEDS
from compbench.task.task import Task

PAGE = Path(__file__).with_suffix(".md")
SEED = TRAIN_SEEDS[0]
"""Of the train split, so that the page gives away no test instance."""

PREFACE = f"""\
# Task gallery

`make docs` generates this page from the tasks. Each example is seed {SEED}, which is in the train split; other seeds
have other companies, wordings, facts and rules. `compbench play ID --seed {SEED}` opens one. Braces list alternatives,
as in a shell. Every goal closes with this paragraph, which the examples leave out:"""  # noqa: E501


def gallery() -> str:
    return "\n\n".join(_blocks()) + "\n"


def _blocks() -> Iterator[str]:
    tasks = built_in()
    yield from (PREFACE, _quoted(CLOSING), "## L1 categories")
    for category, members in groupby((task for task in tasks if task.level == 1), lambda task: task.family):
        variants = list(members)
        yield from (f"### {category}", _variants(variants), f"`{variants[0].id}`:", _told(variants[0]))
    yield "## L2 and L3 families"
    by_id = {task.id: task for task in tasks}
    for family in sorted({task.family for task in tasks if task.level == 2}):
        variants = [task for task in tasks if (task.level, task.family) == (2, family)]
        skills = ", ".join(f"{skill} {n}" for skill, n in sorted(Counter(t.skill for t in variants).items()))
        explicit = next(task for task in variants if task.skill != "infeasible")
        implicit = by_id[f"l3.{family}.{explicit.variant}"]
        yield f"### {family}"
        yield f"Skills: {skills}." + " Held out of training data." * (family in HELD_OUT_FAMILIES)
        yield _variants(variants)
        yield from (f"The goal of `{explicit.id}`:", _told(explicit))
        yield from (f"The ticket of `{implicit.id}`:", _told(implicit))
    yield "## L4 roles"
    for task in match_tasks("l4.*.4"):
        assert task.role
        yield from (f"### {task.family}", f"The goal of `{task.id}`, which [Shifts](shifts.md) explains:")
        yield from (_told(task), _twists(task.role), _events(task.role))


def _twists(role: Role) -> str:
    rows = ["| Twist | What is so | Near miss | Held out |", "|---|---|---|---|"]
    for twist in role.twists:
        fact, _, near_miss = str(twist.plant.__doc__).partition(" Near miss: ")
        rows.append(f"| `{twist.name}` | {fact} | {near_miss.capitalize()} | {'yes' * twist.held_out} |")
    return "\n".join(rows)


def _events(role: Role) -> str:
    names = (ANSWER, *(event.name for event in (role.arrival, *role.events)))
    return f"Events: {', '.join(f'`{name}`' for name in names)}."


def _told(task: Task) -> str:
    """The goal, or at L3 the ticket's subject and description, which come before the protocol."""
    instance = stage(task, SEED)
    instance.world.close()
    return _quoted("\n\n".join(passage.text for passage in instance.assignment.briefing[:2]))


def _quoted(text: str) -> str:
    return f"```text\n{text}\n```"


def _variants(tasks: Sequence[Task]) -> str:
    return "Variants: " + ", ".join(f"`{pattern}`" for pattern in patterns([t.variant for t in tasks])) + "."


def patterns(names: Collection[str]) -> list[str]:
    """Brace patterns that expand to exactly these names. Words that go on in the same ways share a brace."""
    endings: dict[str, list[str]] = defaultdict(list)
    for name in sorted(names):
        cut = (name + "-").find("-", 1) if name else 0
        endings[name[:cut]].append(name[cut:])
    words: dict[str, list[str]] = defaultdict(list)
    for word, rests in endings.items():
        # A name that is alone in how it starts stays whole, so that "developer-laptop" reads as one.
        alone = len(rests) == 1
        words["" if alone else _braced(patterns(rests))].append(word + rests[0] if alone else word)
    return [_braced(starts) + rest for rest, starts in words.items()]


def _braced(parts: Sequence[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    if all(part.startswith("-") for part in parts):
        return "-" + _braced([part[1:] for part in parts])
    return "{" + ",".join(parts) + "}"


if __name__ == "__main__":
    PAGE.write_text(gallery(), "utf-8")
