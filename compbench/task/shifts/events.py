"""When a shift's events happen, and to which cases."""

from collections.abc import Mapping
from datetime import timedelta
from itertools import islice

from compbench.grading.decisions import Decision
from compbench.task.shifts.phrasebook import Voice
from compbench.task.shifts.role import Event, Finding, Happening
from compbench.task.shifts.scribe import Scribe
from compbench.task.shifts.script import Script, Story
from compbench.world.clock import NOW
from compbench.world.dice import Dice
from compbench.world.query import Query
from compbench.world.world import Refused, World

ANSWER = "answer"
"""The event that every role has."""
_MINUTES_IN_A_SHIFT = 480
_NEARBY = 64
"""An event looks for its case among this many of the next, or of the last."""


class Events:
    def __init__(self, script: Script, world: World, queue: Query, stories: Mapping[str, Story]) -> None:
        self._script, self._world, self._queue, self._stories = script, world, queue, stories
        self._voice = Voice(script.role.phrasebook, Dice(script.key, "voice of events"))
        self._coming = sorted(script.events, key=lambda due: due[0])[::-1]
        self._due: list[Event] = []
        """Those that wait for a case to which they can happen."""
        self.late = list(script.late)
        self.to_do = dict.fromkeys(name for name in script.files if name not in self.late)
        self.decided: dict[str, None] = {}
        self.questions: dict[str, tuple[int, Decision]] = {}
        """By case: the count of decided cases at which the answer comes, and what was asked."""
        self.general: list[Finding] = []
        """The findings that bear on every case."""

    def follow(self, name: str, decision: Decision | None) -> str:
        """Let all happen that is due after a decision, or after one was taken back.

        It returns the error, if the action is to seem to time out.
        """
        self.questions.pop(name, None)
        if decision:
            self.decided[name] = None
            if self._script.role.asks(decision):
                delay = Dice(self._script.key, name, "delay").randint(1, 5)
                self.questions[name] = (len(self.decided) + delay, decision)
        self._refresh(name)
        count = len(self.decided)
        minutes = _MINUTES_IN_A_SHIFT * count // len(self._script.files)
        self._world.store.now = NOW + timedelta(minutes=minutes)
        for asked in [each for each, (due, _) in self.questions.items() if due <= count]:
            self._answer(asked)
        # Nobody can know that more is to come, so it all comes before the queue is seen to be empty.
        while self._coming and (self._coming[-1][0] <= count or not self.to_do):
            self._due.append(self._coming.pop()[1])
        return self._happen_if_they_can(name)

    def wait(self) -> bool:
        if self.to_do:
            raise Refused("There is still work in your queue. You can wait once it is empty.")
        if not self.questions:
            return False
        self._answer(min(self.questions, key=lambda name: self.questions[name][0]))
        return True

    def _happen_if_they_can(self, latest: str) -> str:
        error, tried = "", set[str]()
        for event in tuple(self._due):
            if event.name not in tried and (name := self._case_for(event, latest)):
                self._due.remove(event)
                self._happen(name, event)
                error = event.times_out or error
            else:
                tried.add(event.name)
        return error

    def _case_for(self, event: Event, latest: str) -> str | None:
        if event is self._script.role.arrival:
            return self.late.pop(0)
        nearby = [latest] if event.times_out else reversed(self.decided) if event.after else self.to_do
        fitting = list(islice((name for name in islice(nearby, _NEARBY) if self._fits(event, name)), 3))
        return Dice(self._script.key, len(self.decided)).choice(fitting) if fitting else None

    def _fits(self, event: Event, name: str) -> bool:
        """A case has one event at most, and is reopened only if it was rightly decided."""
        story = self._stories[name]
        if story.events or not event.fits(self._script.files[name]):
            return False
        return story.was_rightly(event.after) if event.after else story.standing is None

    def _answer(self, name: str) -> None:
        _, asked = self.questions.pop(name)
        self._happen(name, Event(ANSWER, lambda pen, file: self._script.role.answer(pen, file, asked)))

    def _happen(self, name: str, event: Event) -> None:
        story = self._stories[name]
        dice = Dice(self._script.key, name, len(story.events))
        pen = Happening(Scribe(self._world, dice), self._voice, dice, self.general)
        finding = event.happen(pen, self._script.files[name])
        pen.scribe.put()
        story.events.append(event.name)
        if finding:
            (self.general if event.general else story.findings).append(finding)
            story.cues += [clue.cue(turn=len(story.done)) for clue in finding.clues]
        self._refresh(name)

    def _refresh(self, name: str) -> None:
        table, (conditions,) = self._queue.table, self._queue.groups
        texts = self._world.texts(table, self._world.named(table, name), (it.field for it in conditions))
        if all(condition.holds_for(texts[condition.field]) for condition in conditions):
            self.to_do.setdefault(name)
        else:
            self.to_do.pop(name, None)
