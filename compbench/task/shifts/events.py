"""When a shift's events happen: those that were dealt, their sequels, and the answers to questions."""

from bisect import insort
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import timedelta
from operator import itemgetter

from compbench.grading.decisions import Decision
from compbench.task.shifts.findings import Finding
from compbench.task.shifts.pen import Happening
from compbench.task.shifts.phrasebook import Voice
from compbench.task.shifts.picking import Picker
from compbench.task.shifts.role import Event
from compbench.task.shifts.scribe import Scribe
from compbench.task.shifts.script import Script, Story
from compbench.task.shifts.worklist import Worklist
from compbench.world.clock import NOW
from compbench.world.dice import Dice
from compbench.world.world import Refused, World

ANSWER = "answer"
"""The event that every role has."""
_MINUTES_IN_A_SHIFT = 480
_PATIENCE = 2
"""For how many decisions an event waits for a case to which it can happen."""
_LONGEST_ANSWER, _LONGEST_SEQUEL = 8, 3
"""As fractions of the shift: an eighth and a third."""
_AT_LEAST = 5
"""However short the shift, either may take this many decisions."""


class Events:
    def __init__(self, script: Script, world: World, cases: Worklist, stories: Mapping[str, Story]) -> None:
        self._script, self._world, self._cases, self._stories = script, world, cases, stories
        self._picker = Picker(script, cases, stories)
        self._voice = Voice(script.role.phrasebook, Dice(script.key, "voice of events"))
        self._coming = sorted(script.events, key=lambda due: due[0])[::-1]
        self._due: list[tuple[int, Event]] = []
        """Those that wait for a case to which they can happen."""
        self._sequels: list[tuple[int, str, Event]] = []
        """Each with the count of decided cases at which it comes, and its case."""
        self._happened = Counter[str]()
        self.questions: dict[str, tuple[int, Decision]] = {}
        """By case: the count of decided cases at which the answer comes, and what was asked."""
        self.general: list[Finding] = []
        """The findings that bear on every case, or that reach many."""
        self.for_all: list[Finding] = []
        """The former alone."""

    @property
    def _count(self) -> int:
        """Of decided cases, by which a shift keeps time."""
        return len(self._cases.decided)

    def follow(self, name: str, decision: Decision | None) -> str:
        """Let all happen that is due after a decision, or after one was taken back.

        It returns the error, if the action is to seem to time out.
        """
        self.questions.pop(name, None)
        if decision:
            self._cases.decided[name] = None
            if self._script.role.asks(decision):
                self.questions[name] = (self._later(name, _LONGEST_ANSWER), decision)
        self._cases.catch_up()
        minutes = _MINUTES_IN_A_SHIFT * self._count // len(self._script.files)
        self._world.store.now = NOW + timedelta(minutes=minutes)
        for asked in [each for each, (due, _) in self.questions.items() if due <= self._count]:
            self._answer(asked)
        error = self._bring_on(name)
        # Nobody can know that more is to come, so it all comes before the queue is seen to be empty.
        return error if self._cases.to_do else self._bring_on(name) or error

    def keep_up(self) -> None:
        """After what decides no case, such as a part. Nothing happens unless the queue is now empty."""
        self._cases.catch_up()
        if not self._cases.to_do:
            self._bring_on()

    def wait(self) -> bool:
        if self._cases.to_do:
            raise Refused("There is still work in your queue. You can wait once it is empty.")
        if not self.questions:
            return False
        self._answer(min(self.questions, key=lambda name: self.questions[name][0]))
        self.keep_up()
        return True

    def _later(self, name: str, fraction: int) -> int:
        longest = max(_AT_LEAST, len(self._script.files) // fraction)
        return self._count + Dice(self._script.key, name, "delay", fraction).randint(1, longest)

    def _bring_on(self, latest: str = "") -> str:
        while self._coming and (self._coming[-1][0] <= self._count or not self._cases.to_do):
            self._due.append(self._coming.pop())
        error = ""
        for due in tuple(self._due):
            for event in self._or_instead(*due):
                if name := self._case_for(event, latest):
                    self._due.remove(due)
                    self._happen(name, event)
                    error = event.times_out or error
                    break
        while self._sequels and (self._sequels[0][0] <= self._count or not self._cases.to_do):
            self._happen(*self._sequels.pop(0)[1:])
        return error

    def _or_instead(self, count: int, event: Event) -> Iterator[Event]:
        """The event and, if it has waited long enough for a case, the others that may take its place."""
        yield event
        if self._count >= count + _PATIENCE or len(self._cases.to_do) <= _PATIENCE:
            others = Dice(self._script.key, count).sample(
                self._script.role.events, len(self._script.role.events)
            )
            yield from sorted(others, key=lambda it: (it.changes_a_case != event.changes_a_case, it.harmless))

    def _case_for(self, event: Event, latest: str) -> str | None:
        if event is self._script.role.arrival:
            return self._cases.late.pop(0)
        return None if self._is_used_up(event) else self._picker.case_for(event, latest)

    def _is_used_up(self, event: Event) -> bool:
        """One that may come three times may come once in each third of the shift."""
        earned = (event.times or 0) * (self._count - 1) // len(self._script.files)
        return bool(event.times) and self._happened[event.name] > earned

    def _answer(self, name: str) -> None:
        _, asked = self.questions.pop(name)
        self._happen(name, Event(ANSWER, lambda pen, file: self._script.role.answer(pen, file, asked)))

    def _happen(self, name: str, event: Event) -> None:
        files, dice = self._script.files, Dice(self._script.key, name, len(self._stories[name].events))
        pen = Happening(Scribe(self._world, dice), self._voice, dice, self._script.role.mailbox, self.general)
        finding = event.happen(pen, files[name])
        pen.scribe.put()
        self._stories[name].was_picked = True
        self._happened[event.name] += 1
        reaches = finding and finding.reaches
        for each in [each for each, file in files.items() if reaches(file)] if reaches else [name]:
            self._stories[each].meet(event, finding)
        if finding and (event.general or reaches):
            self.general.append(finding)
            self.for_all += [finding] * event.general
        if finding and finding.sequel:
            insort(
                self._sequels, (self._later(name, _LONGEST_SEQUEL), name, finding.sequel), key=itemgetter(0)
            )
        self._cases.catch_up()
