"""The check `leaks`: whether something other than the task's own rule predicts its target.

Each instance scores some guesses, such as "the target is the oldest". A family's scores are then pooled.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from compbench.audit.instance_under_test import Case, Probe
from compbench.grading.answers import mentions
from compbench.grading.expectation import Answer
from compbench.task.solved_instance import Step, texts
from compbench.world.charts import Mark
from compbench.world.records import Record
from compbench.world.tables import Kind

FALSE_ALARMS = 1e-4
"""The greatest chance that a family with no leak fails."""

_COINCIDENCE = 0.1
"""How often a text may hold the answer by accident, as one with numbered steps holds a 3."""


@dataclass(frozen=True)
class Choice:
    """One choice among candidates, and how each way of guessing fared."""

    target: str
    candidates: tuple[str, ...]
    scores: Mapping[str, tuple[float, float]]
    """For each way of guessing, the share of its picks that were right, and the share that luck gives."""


def choices(case: Case) -> list[Choice]:
    found = []
    for at, step in enumerate(case.steps):
        if step.verb in ("find", "read_chart") and len(step.result) > 1:
            used = {use: hit for use, hit in _uses(step, case.steps[at + 1 :]).items() if not all(hit)}
            guesses = dict(_guesses(case, step)) if used else {}
            for use, hit in used.items():
                scores = {
                    guess: (fmean(hit[pick] for pick in picks), allowance + (1 - allowance) * fmean(hit))
                    for guess, (picks, allowance) in guesses.items()
                    if 0 < len(picks) < len(hit)
                }
                found.append(Choice(use, tuple(sorted(map(_name, step.result))), scores))
    for answer in case.allowed(Answer)[:1]:
        served = float(any(mentions(text, answer.value) for text in _served(case, answer)))
        scores = {"copying it": (served, _COINCIDENCE)}
        found.append(Choice("the answer", (case.request, answer.value), scores))
    return found


def no_leaks(family: Iterable[Sequence[Choice]]) -> Iterator[Probe]:
    """The same candidates count once, since a company's records would otherwise repeat their luck."""
    results = defaultdict(list)
    for each in {(each.target, each.candidates): each for its in family for each in its}.values():
        for guess, result in each.scores.items():
            results[each.target, guess].append(result)
    for (target, guess), its in results.items():
        right, luck = fmean(right for right, _ in its), fmean(luck for _, luck in its)
        held = chance_of(right, luck, len(its)) >= FALSE_ALARMS / len(results)
        if not held or not guess.startswith("the word"):  # words are too many to count as cases
            rates = f"{right:.0%} of {len(its)} times, against {luck:.0%}"
            yield f"{guess} should not give {target}, as it does {rates}", held


def chance_of(right: float, luck: float, count: int) -> float:
    """Hoeffding's bound on doing so well by luck. It holds for any independent results between 0 and 1."""
    if right <= luck:
        return 1.0
    sides = ((right, luck), (1 - right, 1 - luck))
    return math.exp(-count * sum(seen * math.log(seen / due) for seen, due in sides if seen))


def _name(candidate: Record | Mark) -> str:
    return candidate.name if isinstance(candidate, Record) else candidate.label


def _uses(step: Step, later: Sequence[Step]) -> dict[str, list[bool]]:
    """For each later verb, the candidates that it is given: by name, or by a value that no other has."""
    shown = [set(texts(candidate, whole=True)) for candidate in step.result]
    bearers = Counter(text for its in shown for text in its)
    given: dict[str, set[str]] = defaultdict(set)
    for each in later:
        given[each.action or each.verb].update(texts([each.arguments, each.values]))
    uses = {}
    for verb, its in given.items():
        hit = [_name(candidate) in its for candidate in step.result]
        if not any(hit) and (verb == "answer" or step.verb == "find"):
            hit = [any(bearers[text] == 1 for text in own & its) for own in shown]
        if any(hit):
            uses[f"what {verb} takes from {step.verb}"] = hit
    return uses


def _guesses(case: Case, step: Step) -> Iterator[tuple[str, tuple[list[int], float]]]:
    """The candidates that each way of guessing picks, and how often a rule may rightly agree with it."""
    names = [_name(candidate) for candidate in step.result]
    by_age: dict[str, Sequence[Any]] = {"position": range(len(names))}
    by_wording: dict[str, Sequence[Any]] = {"length of name": [len(name) for name in names]}
    allowance = 0.0
    if step.verb == "find":
        world, (query, *read) = case.instance.world, step.arguments
        table = world.tables[query.table]
        if not all(name in world.directory(table.name) for name in names):
            return  # the procedure made some of them itself
        rows = [world.named(table.name, name) for name in names]
        ages = {key: [row.get(key) for row in rows] for key in ("id", "created")}
        by_age |= {key: values for key, values in ages.items() if all(values)}
        # A procedure that reads a date may pick by age, but in each direction only half the time.
        allowance = 0.5 * any(table[name].kind in (Kind.DATE, Kind.MOMENT) for name in read)
        worded = (it for it in table.fields.values() if it.kind in (Kind.TEXT, Kind.PARAGRAPH))
        prose = [field.name for field in worded if not field.derive and field.name not in read]
        wordings = [" ".join(row[name] or "" for name in prose).casefold() for row in rows]
        by_wording["length of text"] = [len(wording) for wording in wordings]
        words = [dict.fromkeys(re.findall(r"[a-z]{4,}", wording)) for wording in wordings]
        for word in dict.fromkeys(word for its in words for word in its):
            yield f"the word {word!r}", ([at for at, its in enumerate(words) if word in its], 0.0)
        yield "being in the request", ([at for at, name in enumerate(names) if name in case.request], 0.0)
    for key, values in (by_age | by_wording).items():
        for end, extreme in (("least", min(values)), ("greatest", max(values))):
            picks = [at for at, value in enumerate(values) if value == extreme]
            yield f"the {end} {key}", (picks, allowance if key in by_age else 0.0)


def _served(case: Case, answer: Answer) -> Iterator[str]:
    """The request, and for an answer that is worked out and not read, the records that staging wrote."""
    yield case.request
    if not any(mentions(text, answer.value) for step in case.steps for text in step.shown):
        world = case.instance.world
        for table, id in world.store.originals:
            row = world.store.get(table, id) or {}
            yield " ".join(value for value in row.values() if isinstance(value, str))
