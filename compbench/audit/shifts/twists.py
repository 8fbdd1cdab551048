"""The check `twists`: with a twist's near miss in its place, or with neither, a case has another outcome."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import zip_longest

from compbench.audit.instance_under_test import Probe
from compbench.audit.shifts.shift_under_test import Attempt, Shift
from compbench.grading.decisions import Case, Decision
from compbench.task.shifts.plan import Plan, Plot
from compbench.task.shifts.staging import StagedShift, plan_of, stage_shift
from compbench.world.tables import Field, Kind
from compbench.world.world import World

Course = tuple[frozenset[tuple[object, ...]], ...]
"""For each decision on a case, those that were right."""


@dataclass(frozen=True)
class _Result:
    """Of one plot."""

    twists: Sequence[str]
    courses: Sequence[Course]

    def differs_from(self, other: "_Result") -> bool:
        """That a twist takes its companions with it is no change of outcome."""
        return any(mine != its for mine, its in zip(self.courses, other.courses, strict=False))


def _as_near_miss(plot: Plot, twist: str) -> Plot:
    return replace(plot, applying=plot.applying - {twist})


def _left_out(plot: Plot, twist: str) -> Plot:
    return replace(_as_near_miss(plot, twist), planted=tuple(it for it in plot.planted if it.name != twist))


_ALTERATIONS: Mapping[str, Callable[[Plot, str], Plot]] = {
    "as its near miss": _as_near_miss,
    "left out": _left_out,
}


def as_dealt(shift: Shift) -> Iterator[Probe]:
    return _matter(shift, plan_of(shift.instance.task, shift.instance.seed).plots)


def each_alone(shift: Shift) -> Iterator[Probe]:
    """Here no other twist's amount can move with it, and the rarest has its turn."""
    return _matter(shift, [Plot((it,), frozenset([it.name]), it.kind) for it in shift.role.twists])


def _matter(shift: Shift, plots: Sequence[Plot]) -> Iterator[Probe]:
    """Each staging alters one twist in every plot that has another to try. The other plots are controls."""
    results = _results(shift, plots)
    for turn in zip_longest(*(result.twists for result in results)):
        for how, alter in _ALTERATIONS.items():
            altered = [alter(plot, twist) if twist else plot for plot, twist in zip(plots, turn, strict=True)]
            for plot, twist, before, after in zip(
                plots, turn, results, _results(shift, altered), strict=True
            ):
                case = f"a case with {', '.join(it.name for it in plot.planted)}"
                if twist:
                    yield f"{case} should have another outcome with {twist} {how}", before.differs_from(after)
                else:
                    yield f"{case} should keep its outcome when others change", not before.differs_from(after)


def _results(shift: Shift, plots: Sequence[Plot]) -> list[_Result]:
    """Cases are worked in the order of their plots, since their numbers differ between stagings.

    They are also worked backwards, as a twist may bear on whichever of its companions comes last."""
    staged = stage_shift(shift.instance.task, shift.instance.seed, Plan(tuple(plots), events=()))
    order = [name for names in staged.plots for name in names]
    with closing(staged.world):
        forwards, backwards = _worked(staged, order), _worked(staged, order[::-1])

        def course(name: str) -> Course:
            return (
                *_course(staged.world, forwards[name]),
                frozenset(),
                *_course(staged.world, backwards[name]),
            )

        return [_Result(forwards[names[0]].twists, list(map(course, names))) for names in staged.plots]


def _worked(staged: StagedShift, order: Sequence[str]) -> dict[str, Case]:
    with closing(Attempt(staged)) as attempt:
        attempt.work(lambda queue: min(queue, key=lambda case: order.index(case.name)))
        return {case.name: case for case in attempt.day.cases()}


def _course(world: World, case: Case) -> Course:
    row, fields = world.named(case.table, case.name), world.tables[case.table].fields.values()
    asked = next((row[field.name] or 0 for field in fields if field.kind is Kind.MONEY), 0)

    def essence(field: Field, text: str) -> object:
        """A larger case is no other outcome, so money counts from what the case asks for.

        Numbers differ between stagings, so of a numbered record it counts only that there is one."""
        if field.kind is Kind.MONEY and text:
            return int(world.parse(field, text) or 0) - asked
        target = world.tables[field.target] if field.target else None
        return bool(text) if target and target[target.title].serial else text

    def compared(decision: Decision) -> tuple[object, ...]:
        its = world.company.declared.actions[decision.action].fields(world.company)
        given = sorted(decision.arguments.items())
        return decision.action, *((name, essence(its[name], text)) for name, text in given)

    return tuple(frozenset(map(compared, right)) for right in case.expected)
