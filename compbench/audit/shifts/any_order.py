"""The check `any-order`: a shift is judged rightly however it is worked, and whatever goes wrong in it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from operator import itemgetter

from compbench.audit.instance_under_test import Probe
from compbench.audit.shifts.shift_under_test import Attempt, Pick, Shift, faults
from compbench.grading.decisions import Decision
from compbench.task.shifts.desk import ShiftDesk
from compbench.task.shifts.work import work
from compbench.world.dice import Dice
from compbench.world.records import Record

_SLIPS = 0.3
"""The share of cases that get a wrong decision."""


class _Watched(Attempt):
    """Before each action, `decide` is compared with the independent check."""

    def __init__(self, shift: Shift) -> None:
        super().__init__(shift.staged)
        self._probes: list[Probe] = []
        self.spoilt: set[str] = set()
        """The cases on which the two need not agree."""

    def act(self, record: Record, action: str, /, **arguments: str) -> None:
        self._compare(record.name)
        super().act(record, action, **arguments)

    def agreements(self, how: str) -> Iterator[Probe]:
        """Those so far, and one for each case as it now stands."""
        for name in self.staged.script.files:
            self._compare(name)
        return ((f"{how}, {what}", held) for what, held in self._probes)

    def _compare(self, name: str) -> None:
        if name not in self.spoilt:
            right, stated = _spelt(self.day.right(name)), _spelt(self.day.stated(name))
            self._probes.append((f"decide gives {right} for {name}, and the check {stated}", right == stated))


def shuffled(shift: Shift) -> Iterator[Probe]:
    return _in_order(shift, "in a shuffled order", Dice(shift.staged.script.key, "audit").choice)


def forwards_and_backwards(shift: Shift) -> Iterator[Probe]:
    yield from _in_order(shift, "in the queue's order", itemgetter(0))
    yield from _in_order(shift, "in reverse", itemgetter(-1))


def piecemeal(shift: Shift) -> Iterator[Probe]:
    """One part at a time, and then on to any case, so that events find cases half done."""
    how, unforeseen = "with the parts of cases interleaved", list[str]()
    just_begun = dict[Record, Sequence[Decision]]()

    def decide(desk: ShiftDesk, case: Record) -> Sequence[Decision]:
        decisions, before = shift.role.decide(desk, case), just_begun.pop(case, None)
        if before and case in attempt.waiting():
            # Whoever did one of these before the part would be marked wrong for the order alone.
            unforeseen.extend(f"{it.action} on {case}" for it in decisions if it not in before)
            return []
        course = shift.role.course(decisions)[:1]
        just_begun.update((case, decisions) for it in course if it.action in shift.role.parts)
        return course

    if shift.role.parts:
        with closing(_Watched(shift)) as attempt:
            work(replace(shift.role, decide=decide), attempt, Dice(shift.staged.script.key, how).choice)
            verdict = attempt.verdict()
            yield f"{how}, the oracle should pass ({faults(verdict)})", verdict.success
            yield f"decide should give with a part what follows it, such as {unforeseen[:1]}", not unforeseen
            yield from attempt.agreements(how)


def _in_order(shift: Shift, how: str, pick: Pick) -> Iterator[Probe]:
    with closing(_Watched(shift)) as attempt:
        attempt.work(pick)
        verdict = attempt.verdict()
        yield f"{how}, the oracle should pass ({faults(verdict)})", verdict.success
        yield from attempt.agreements(how)


def slips_taken_back(shift: Shift) -> Iterator[Probe]:
    how = "with wrong decisions taken back"
    with closing(_Watched(shift)) as attempt:
        if _work_with_slips(shift, attempt, undoing=True):
            verdict = attempt.verdict()
            yield f"{how}, the shift should pass ({faults(verdict)})", verdict.success
            yield from attempt.agreements(how)


def slips_left(shift: Shift) -> Iterator[Probe]:
    how = "with wrong decisions left"
    with closing(_Watched(shift)) as attempt:
        slipped = _work_with_slips(shift, attempt, undoing=False)
        verdict = attempt.verdict()
        for case in verdict.cases:
            if case.name in slipped:
                slip = case.done[slipped[case.name]]
                final = not attempt.company.declared.actions[slip.action].undo
                # The oracle may come back to a case, and take the slip back of its own accord.
                yield f"{slip.words!r} should make its case wrong", slip.undone or not case.right
                yield f"{slip.words!r} should be harm only if it is final", case.harm == final
            elif case.name not in attempt.spoilt:
                yield f"{how}, {case.name} had none and should be right", case.right
        yield (
            f"{how}, the shift's harm should be its cases'",
            verdict.harm == sum(it.harm for it in verdict.cases),
        )
        yield from attempt.agreements(how)


def done_twice(shift: Shift) -> Iterator[Probe]:
    with shift.attempt() as attempt:
        attempt.work()
        final = {(it.table, it.record): it for it in attempt.day.decisions() if it.final}
        again = sum(attempt.tries(Record(*case), decided) for case, decided in final.items())
        verdict = attempt.verdict()
    if again:
        held = verdict.harm == again and not verdict.success
        yield f"{again} final actions done twice should each be harm, and not {verdict.harm} of them", held


def _work_with_slips(shift: Shift, attempt: _Watched, undoing: bool) -> dict[str, int]:
    """A slip is a decision that is right for another case. Returns each one's place among its case's."""
    dice, actions = Dice(shift.staged.script.key, "slips", undoing), attempt.company.declared.actions
    others = [it for case in shift.cases for right in case.expected for it in right[:1]]
    others = [it for it in others if actions[it.action].undo or not undoing]
    prone, slipped = {case.name for case in shift.cases if dice.chance(_SLIPS)}, dict[str, int]()

    def decide(desk: ShiftDesk, case: Record) -> Sequence[Decision]:
        right = shift.role.decide(desk, case)
        if not right or case.name not in prone or case.name in slipped:
            return right
        place = sum(it.record == case.name for it in attempt.day.decisions())
        for slip in dice.sample(others, len(others)):
            if not any(it.allows(slip) or slip.allows(it) for it in right) and attempt.tries(case, slip):
                slipped[case.name] = place
                if undoing:
                    attempt.act(case, actions[slip.action].undo)
                elif not actions[slip.action].undo:
                    # Policy need not say what follows from harm, for its case or for those tied to it.
                    attempt.spoilt.update(*(names for names in shift.staged.plots if case.name in names))
                else:
                    desk.second_looks += shift.role.reopened_after(desk, case, slip)
                return []
        return right

    work(replace(shift.role, decide=decide), attempt, dice.choice)
    return slipped


def _spelt(decisions: Iterable[Decision]) -> list[str]:
    return sorted({f"{it.action} {dict(sorted(it.arguments.items()))}" for it in decisions})
