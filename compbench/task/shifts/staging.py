"""From a role, a size and a seed to a world, and to what the oracle makes of it."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from compbench.app.session import Session
from compbench.grading.decisions import Decision
from compbench.grading.expectation import Expectation
from compbench.task.shifts.case_file import CaseFile
from compbench.task.shifts.day import Day
from compbench.task.shifts.desk import ShiftDesk
from compbench.task.shifts.par import CountingDesk
from compbench.task.shifts.pen import Pen
from compbench.task.shifts.phrasebook import Voice
from compbench.task.shifts.plan import Plan, Plot, deal
from compbench.task.shifts.role import Role
from compbench.task.shifts.scribe import Scribe
from compbench.task.shifts.script import Script
from compbench.task.shifts.work import work
from compbench.task.splits import TRAIN_SEEDS, company_of
from compbench.task.task import Mode, Task
from compbench.world.dice import Dice
from compbench.world.filler import company_world
from compbench.world.records import Record
from compbench.world.world import World


@dataclass(frozen=True)
class StagedShift:
    world: World
    script: Script
    plots: Sequence[Sequence[str]]
    """The names of the cases of each of the plan's plots."""

    def begin(self) -> tuple[Session, Day]:
        session = Session.begin(self.world)
        session.shift = day = Day(self.script, session.world)
        return session, day


def plan_of(task: Task, seed: int) -> Plan:
    assert task.role
    return deal(task.role, int(task.variant), Dice(task.id, seed, "plan"), training=seed in TRAIN_SEEDS)


def stage_shift(task: Task, seed: int, plan: Plan) -> StagedShift:
    assert task.role
    role, company, key = task.role, company_of(task, seed), f"{task.id}/{seed}"
    world = company_world(company).copy()
    scribe, voice = Scribe(world, Dice(key, "numbers")), Voice(role.phrasebook, Dice(key, "voice"))
    for article in (it for it in company.declared.articles if it.title not in role.without_articles):
        edition = article.edition(company.name, Dice(key, article.title))
        scribe.add("article", **{**edition, "created": date.fromisoformat(str(edition["created"]))})
    office = role.set_up(Pen(scribe, voice, Dice(key, "office"), role.mailbox))
    plots = [_plant(role, office, plot, f"{key}/{at}") for at, plot in enumerate(plan.plots)]
    alone = [files[0] for files in plots if len(files) == 1]
    arrivals = min(len(alone), sum(event is role.arrival for _, event in plan.events))
    late = Dice(key, "late").sample(alone, arrivals)
    clues = {file: file.write_up(late=file in late) for files in plots for file in files}
    scribe.load()
    files = {str(file.record): file for file in sorted(clues, key=lambda file: file.record["id"])}
    cues = {
        name: tuple(
            it.cue() for its in (clues[file], *(file.findings[t].clues for t in file.twists)) for it in its
        )
        for name, file in files.items()
    }
    events = [due for due in plan.events if late or due[1] is not role.arrival]
    script = Script(role, key, files, cues, events, [str(file.record) for file in late])
    return StagedShift(world, script, [[str(file.record) for file in files] for files in plots])


def _plant(role: Role, office: Any, plot: Plot, key: str) -> list[CaseFile]:
    file = role.open_case(office, Dice(key), plot.kind)
    for twist in plot.planted:
        file.dice, applies = Dice(key, twist.name), twist.name in plot.applying
        finding = twist.plant(file, applies)
        file.touched |= twist.touches
        if finding and applies:
            file.findings[twist.name] = finding
        else:
            file.near_misses.append(twist.name)
    file.dice = Dice(key, "write-up")
    for companion in file.companions:
        companion.touched |= file.touched
    return [file, *file.companions]


class _Rehearsal(Day):
    """The oracle has just decided each case that it acts on, so that need not be done again to judge it."""

    _latest: tuple[str, Sequence[Decision]] = ("", ())

    def decide(self, desk: ShiftDesk, case: Record) -> Sequence[Decision]:
        self._latest = (case.name, self.script.role.decide(desk, case))
        return self._latest[1]

    def _decide(self, name: str) -> Sequence[Decision]:
        (latest, decisions), self._latest = self._latest, ("", ())
        if latest != name:
            return super()._decide(name)
        course = self.script.role.course(decisions)
        if course and course[0].action in self.script.role.parts:  # It does that part now, and the rest next.
            self._latest = (name, [it for it in decisions if it is not course[0]])
        return decisions


def rehearse(shift: StagedShift) -> tuple[Expectation, Mapping[Mode, int]]:
    """What is expected of someone who works as the oracle does, and par."""
    with closing(session := Session.begin(shift.world)):
        session.shift = day = _Rehearsal(shift.script, session.world)
        work(replace(shift.script.role, decide=day.decide), desk := CountingDesk(session))
        return Expectation(cases=day.cases(), counting={}), desk.steps
