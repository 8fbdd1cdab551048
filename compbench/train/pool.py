"""A frozen set of train instances that a model sometimes passes and sometimes fails."""

import hashlib
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

from compbench.errors import UsageError, fault_in, require_known
from compbench.runs.files import replace_file, writing
from compbench.runs.folder import RunFolder
from compbench.task.packs.format import Packed
from compbench.task.registry import get_task, mount, packed
from compbench.task.splits import is_for_training
from compbench.task.task import Mode

FORMAT_VERSION = 1
MAX_BYTES = 200_000_000
LEAST_TRIES = 4

Band = Literal["too hard", "hard", "middling", "easy", "too easy"]
Category = Band | Literal["incomplete", "too few tries", "kept for testing"]

_UPPER_RATES: dict[Band, float] = {"too hard": 0.08, "hard": 0.4, "middling": 0.6, "easy": 0.9, "too easy": 1}
KEPT: tuple[Band, ...] = ("hard", "middling", "easy")


class Member(BaseModel, frozen=True, extra="forbid"):
    task: str
    seed: int
    fingerprint: str
    passes: int
    tries: int


class Pool(BaseModel, frozen=True, extra="forbid"):
    format_version: int = FORMAT_VERSION
    benchmark_version: int
    player: str
    mode: Mode
    dialogue: bool
    members: tuple[Member, ...] = Field(min_length=1)
    packed: tuple[Packed, ...] = ()
    """Those of its tasks that come from a pack."""

    @property
    def sha256(self) -> str:
        return _digest(self.model_dump(mode="json"))

    def write(self, file: Path) -> None:
        if file.exists():
            raise UsageError(f"{file} already exists, and a pool is frozen. Give --out a new file.")
        with writing(file):
            file.parent.mkdir(parents=True, exist_ok=True)
            replace_file(file, json.dumps({"sha256": self.sha256, **self.model_dump()}, indent=1).encode())

    @classmethod
    def read(cls, file: Path) -> Self:
        """Anyone can hash a file again, so the split is checked here too."""
        stored, remedy = _stored(file), "Make it again with `compbench pool`."
        if stored.pop("sha256") != _digest(stored):
            raise UsageError(f"{file} was changed after it was frozen. {remedy}")
        try:
            pool = cls.model_validate(stored)
        except ValidationError as error:
            raise UsageError(f"{file}: {fault_in(error)} {remedy}") from None
        mount(pool.packed)
        for each in pool.members:
            if not is_for_training(get_task(each.task).family, each.seed):
                raise UsageError(f"{file} has {each.task} on seed {each.seed}, which is kept for testing.")
        return pool


def _stored(file: Path) -> dict[str, object]:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise UsageError(f"{file} is too large. A pool has at most {MAX_BYTES:,} bytes.")
        stored = json.loads(file.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise UsageError(f"{file} is not JSON ({error}). Name a file that `compbench pool` wrote.") from None
    match stored:
        case {"format_version": int(version)}:
            require_known(file, version, FORMAT_VERSION)
            if "sha256" in stored:
                return dict(stored)
    raise UsageError(f"{file} is no pool. Name a file that `compbench pool` wrote.")


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def band(passes: int, tries: int) -> Band:
    """Where the true pass rate most probably lies, under Jeffreys' prior."""
    from scipy.special import betainc  # slow to import

    below = [0, *(betainc(passes + 0.5, tries - passes + 0.5, rate) for rate in _UPPER_RATES.values())]
    masses = {name: below[index + 1] - below[index] for index, name in enumerate(_UPPER_RATES)}
    return max(masses, key=masses.__getitem__)


def freeze(folder: RunFolder) -> tuple[Pool, Counter[Category]]:
    """The pool, and how many of the run's instances fell into each category."""
    folder.require_agent("pooled")
    manifest, settings = folder.manifest, folder.manifest.settings
    if settings.give_protocol:
        raise UsageError(f"{folder.path} had --give-protocol, which training lacks. Probe without it.")
    folder.mount_pack()
    verdicts, fingerprints = defaultdict[tuple[str, int], dict[int, bool | None]](dict), {}
    for job in manifest.jobs:
        verdicts[job.task, job.seed][job.repeat] = None
    for result in folder.results():
        verdicts[result.task, result.seed][result.repeat] = result.success
        if result.fingerprint:
            fingerprints[result.task, result.seed] = result.fingerprint
    counts, members = Counter[Category](), []
    for (task, seed), tries in sorted(verdicts.items()):
        outcomes = list(tries.values())
        counts[category := _category(task, seed, outcomes)] += 1
        if category in KEPT:
            score = {"passes": outcomes.count(True), "tries": len(tries)}
            members.append(Member(task=task, seed=seed, fingerprint=fingerprints[task, seed], **score))
    if not members:
        found = ", ".join(f"{category}: {count:,}" for category, count in counts.items()) or "it has none"
        remedy = f"Run with --split train and --repeats {LEAST_TRIES} or more, on tasks that sometimes pass."
        if counts["incomplete"]:
            remedy = "Repeat the run's command, which plays the missing episodes."
        raise UsageError(f"No instance of {folder.path} gives a learning signal ({found}). {remedy}")
    return Pool(
        benchmark_version=manifest.benchmark_version,
        player=manifest.player,
        mode=settings.mode,
        dialogue=settings.dialogue,
        members=tuple(members),
        packed=tuple(task for member in members for task in packed(member.task)),
    ), counts


def _category(task: str, seed: int, outcomes: list[bool | None]) -> Category:
    if not is_for_training(get_task(task).family, seed):
        return "kept for testing"
    if None in outcomes:
        return "incomplete"
    return "too few tries" if len(outcomes) < LEAST_TRIES else band(outcomes.count(True), len(outcomes))
