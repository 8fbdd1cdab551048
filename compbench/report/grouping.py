"""Which folders make one run, and so one column, and what it is called."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from compbench.agents.prices import Prices, read_prices
from compbench.errors import UsageError
from compbench.report.runs import SHIFTS, Part, Run, printable
from compbench.runs.folder import RunFolder
from compbench.runs.format import Manifest

_LEVEL_WORD = re.compile(r"(?<![^\W_])[lL](\d)(?:(?<=4)-long)?(?![^\W_])")


def read_runs(paths: Sequence[Path], prices: Sequence[str] = ()) -> list[Run]:
    """A study comes first, so that the others are compared with it."""
    folders = [RunFolder.open(path) for path in paths]
    if twice := [path for path, count in Counter(path.resolve() for path in paths).items() if count > 1]:
        raise UsageError(f"{twice[0]} is named twice. Name each run folder once.")
    names = [path.resolve().name for path in paths]
    names = [name if names.count(name) == 1 else str(path) for name, path in zip(names, paths, strict=True)]
    runs, labels = [], Counter[str]()
    for group in _groups(list(map(Part.read, names, folders, _prices_for(folders, prices)))):
        labels[label := _label(group)] += 1  # figures name their run by its label alone
        runs.append(Run(label if labels[label] == 1 else f"{label} #{labels[label]}", group))
    return sorted(runs, key=lambda run: not run.is_study)


def _prices_for(folders: Sequence[RunFolder], given: Sequence[str]) -> list[Prices | None]:
    """Each is the text of `--prices`, which may begin with a folder and a colon."""
    places, found = [folder.path.resolve() for folder in folders], dict[Path | None, Prices]()
    for name, _, text in (each.rpartition(":") for each in given):
        if (place := Path(name).resolve() if name else None) in found:
            raise UsageError(f"--prices is given twice for {name or 'all runs'}.")
        if place and place not in places:
            raise UsageError(f"--prices names {name}, which is not among the report's folders.")
        found[place] = read_prices(text)
    rest = [folder for folder, place in zip(folders, places, strict=True) if place not in found]
    if None in found and len(players := {it.manifest.player for it in rest if _has_tokens(it)}) > 1:
        raise UsageError(
            f"One price will not fit {printable(' and '.join(sorted(players)))}. "
            f"Give each folder its own, such as --prices {rest[0].path}:{found[None]}."
        )
    return [found.get(place, found.get(None)) for place in places]


def _has_tokens(folder: RunFolder) -> bool:
    return any(result.prompt_tokens for result in folder.results())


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
    """Whether they differ only in their levels or their shifts' sizes, and in the limits of a level."""
    shared = one.levels & other.levels
    free = {"prices", "max_cost", *(() if shared else ("max_steps", "timeout_per_par"))}

    def setup(manifest: Manifest) -> object:
        return manifest.agent, manifest.benchmark_version, manifest.settings.model_dump(exclude=free)

    are_apart = shared <= {SHIFTS} and one.sizes.isdisjoint(other.sizes)
    return are_apart and setup(one.folder.manifest) == setup(other.folder.manifest)


def _named_alike(one: Part, other: Part) -> bool:
    """An agent keeps its name when its code or weights change, so only the paths tell before from after.

    They may differ only where each names its own level, as `clerk-l1`, `clerk-l4` and `clerk-l4-long` do.
    """
    ours, theirs = (_LEVEL_WORD.split(str(part.folder.path.resolve())) for part in (one, other))
    return ours[::2] == theirs[::2] and all(
        a == b or (int(a) in one.levels and int(b) in other.levels)
        for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )


def _label(parts: Sequence[Part]) -> str:
    manifest, its = parts[0].folder.manifest, parts[0].folder.manifest.settings
    terms = {"tools": its.mode == "tools", "own browser": its.browser == "own"}
    terms |= {"dialogue": its.dialogue, "protocol given": its.give_protocol}
    manner = [manifest.player, *its.variant, *(term for term, holds in terms.items() if holds)]
    return printable(f"{' + '.join(part.name for part in parts)} ({', '.join(manner)})")
