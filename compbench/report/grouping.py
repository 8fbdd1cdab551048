"""Which folders make one run, and so one column, and what it is called."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from compbench.errors import UsageError
from compbench.report.runs import Part, Run, printable
from compbench.runs.folder import RunFolder
from compbench.runs.format import Manifest

_LEVEL_WORD = re.compile(r"(?<![^\W_])[lL](\d)(?![^\W_])")


def read_runs(paths: Sequence[Path]) -> list[Run]:
    """A study comes first, so that the others are compared with it."""
    folders = [RunFolder.open(path) for path in paths]
    if twice := [path for path, count in Counter(path.resolve() for path in paths).items() if count > 1]:
        raise UsageError(f"{twice[0]} is named twice. Name each run folder once.")
    names = [path.resolve().name for path in paths]
    names = [name if names.count(name) == 1 else str(path) for name, path in zip(names, paths, strict=True)]
    runs, labels = [], Counter[str]()
    for group in _groups(list(map(Part.read, names, folders))):
        labels[label := _label(group)] += 1  # figures name their run by its label alone
        runs.append(Run(label if labels[label] == 1 else f"{label} #{labels[label]}", group))
    return sorted(runs, key=lambda run: not run.is_study)


def _groups(parts: Sequence[Part]) -> list[list[Part]]:
    """A folder that would fit either of two runs joins neither, so that their order decides nothing."""
    kin = [{place} for place in range(len(parts))]
    for (first, one), (second, other) in combinations(enumerate(parts), 2):
        if complement(one, other) and _named_alike(one, other):
            kin[first].add(second)
            kin[second].add(first)
    groups = (own if all(kin[each] == own for each in own) else {place} for place, own in enumerate(kin))
    return [[parts[place] for place in sorted(group)] for group in dict.fromkeys(map(frozenset, groups))]


def complement(one: Part, other: Part) -> bool:
    """Whether they differ only in their levels, and perhaps in the limits that go with a level."""

    def setup(manifest: Manifest) -> object:
        settings = manifest.settings.model_dump(exclude={"max_steps", "timeout_per_par"})
        return manifest.agent, manifest.benchmark_version, settings

    return setup(one.folder.manifest) == setup(other.folder.manifest) and one.levels.isdisjoint(other.levels)


def _named_alike(one: Part, other: Part) -> bool:
    """An agent keeps its name when its code or weights change, so only the paths tell before from after.

    They may differ only where each names its own level, as `clerk-l1` and `clerk-l2` do.
    """
    ours, theirs = (_LEVEL_WORD.split(str(part.folder.path.resolve())) for part in (one, other))
    return ours[::2] == theirs[::2] and all(
        a == b or (int(a) in one.levels and int(b) in other.levels)
        for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )


def _label(parts: Sequence[Part]) -> str:
    manifest, its = parts[0].folder.manifest, parts[0].folder.manifest.settings
    terms = {"tools": its.mode == "tools", "dialogue": its.dialogue, "protocol given": its.give_protocol}
    manner = [manifest.player, *(term for term, holds in terms.items() if holds)]
    return printable(f"{' + '.join(part.name for part in parts)} ({', '.join(manner)})")
