"""One episode's shift as it goes on: it judges each decision, and lets the events happen."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import islice

from compbench.app.session import Session
from compbench.grading.decisions import WAIT, Case, Cue, Decided, Decision
from compbench.task.checks.ledger import Ledger
from compbench.task.shifts.direct_desk import DirectShiftDesk
from compbench.task.shifts.phrasebook import Voice
from compbench.task.shifts.role import CaseFile, Event, Finding, Happening, Role
from compbench.task.shifts.scribe import Scribe
from compbench.task.shifts.work import study
from compbench.world.actions import Action
from compbench.world.clock import NOW
from compbench.world.dice import Dice
from compbench.world.do_action import do_action, read_arguments
from compbench.world.records import Record
from compbench.world.roles import SYSTEM
from compbench.world.store import Author
from compbench.world.world import Refused, TimedOut, World

ANSWER = "answer"
"""The event that every role has."""
_HOURS = 8
_NEARBY = 64
"""An event looks for its case among this many of the next, or of the last."""


@dataclass(frozen=True)
class Script:
    """What all episodes of one instance share."""

    role: Role
    key: str
    files: Mapping[str, CaseFile]
    """By the name of the case, in the order of the queue."""
    cues: Mapping[str, tuple[Cue, ...]]
    events: Sequence[tuple[int, Event]]
    late: Sequence[str]
    """The cases that arrive during the shift."""


@dataclass
class _Story:
    """What has happened to one case."""

    done: list[Decided] = field(default_factory=list)
    expected: list[Sequence[Decision]] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)

    @property
    def standing(self) -> Decided | None:
        return next((each for each in reversed(self.done) if not each.undone), None)


class Day:
    def __init__(self, script: Script, world: World) -> None:
        self.script, self._role = script, script.role
        self.step = 0
        """The steps that the player has taken."""
        self._world = replace(world, role=SYSTEM, author=Author())
        self._desk = DirectShiftDesk(Session(self._world))
        self._queue = self._role.queue(self._desk.clerk)
        self._voice = Voice(self._role.phrasebook, Dice(script.key, "voice of events"))
        self._stories: dict[str, _Story] = {}
        self._general: list[Finding] = []
        self._late = list(script.late)
        self._to_do = dict.fromkeys(name for name in script.files if name not in self._late)
        self._decided: dict[str, None] = {}
        self._coming = sorted(script.events, key=lambda due: due[0])[::-1]
        self._due: list[Event] = []
        self._questions: dict[str, tuple[int, Decision]] = {}
        """By case: the count of decided cases at which the answer comes, and what was asked."""

    @property
    def decided(self) -> int:
        """How many cases have had a decision."""
        return len(self._decided)

    def act(self, world: World, action: Action, id: int, texts: Mapping[str, str]) -> Record:
        row = world.get(action.table, id)
        name = world.name(action.table, row)
        story = self._stories.setdefault(name, _Story())
        last = story.standing
        undoes = last and self._world.company.declared.actions[last.action].undo == action.name
        right = self.right(name) if name in self.script.files and not undoes else ()
        result = do_action(world, action, id, texts)
        if last and undoes:
            story.done = [it.model_copy(update={"undone": True}) if it is last else it for it in story.done]
            self._questions.pop(name, None)
        else:
            arguments = read_arguments(world, action.fields(world.company, row).values(), texts)
            self._record(name, action, arguments, right)
        self._refresh(name)
        if timed_out := self._move_on(name, action):
            raise TimedOut(timed_out)
        return result

    def wait(self) -> bool:
        if self._to_do:
            raise Refused("There is still work in your queue. You can wait once it is empty.")
        if self._questions:
            self._answer(min(self._questions, key=lambda name: self._questions[name][0]))
            return True
        return False

    def right(self, name: str) -> Sequence[Decision]:
        """The decisions that are right for a case, as the world stands."""
        if not self._desk.policy:
            study(self._role, self._desk)
        return self._role.decide(self._desk, Record(self._queue.table, name))

    def stated(self, name: str) -> Sequence[Decision]:
        """The same, by the independent check."""
        file, story = self.script.files[name], self._stories.get(name, _Story())
        findings = [*file.findings.values(), *story.findings, *self._general]
        return self._role.check(file, findings, Ledger(self._world))

    def decisions(self) -> tuple[Decided, ...]:
        return tuple(each for story in self._stories.values() for each in story.done)

    def cases(self) -> tuple[Case, ...]:
        return tuple(map(self._case, self.script.files))

    def _case(self, name: str) -> Case:
        file, story = self.script.files[name], self._stories.get(name, _Story())
        hidden = [twist for twist in file.findings if twist not in file.twists]
        return Case(
            table=self._queue.table,
            name=name,
            twists=tuple(file.twists),
            near_misses=(*file.near_misses, *hidden),
            events=tuple(story.events),
            cues=(*self.script.cues[name], *story.cues),
            expected=tuple(self._worded(name, right) for right in story.expected),
            outstanding=self._outstanding(name, story),
        )

    def _outstanding(self, name: str, story: _Story) -> tuple[Decision, ...]:
        if name in self._questions:
            return (WAIT,)
        if name in self._late:
            return (Decision(action="arrive", words="work on until it arrives, and then decide"),)
        return self._worded(name, self.right(name)) if name in self._to_do or story.events else ()

    def _worded(self, name: str, decisions: Iterable[Decision]) -> tuple[Decision, ...]:
        actions = self._world.company.declared.actions
        words = ((it, _in_words(actions[it.action], name, it.arguments)) for it in decisions)
        return tuple(decision.model_copy(update={"words": text}) for decision, text in words)

    def _record(
        self, name: str, action: Action, arguments: dict[str, str], right: Sequence[Decision]
    ) -> None:
        decided = Decided(
            action=action.name,
            arguments=arguments,
            words=_in_words(action, name, arguments),
            table=action.table,
            record=name,
            step=self.step,
            final=not action.undo,
        )
        self._stories[name].done.append(decided)
        self._stories[name].expected.append(right)
        if name in self.script.files:
            self._decided[name] = None
            if self._role.asks(decided):
                delay = Dice(self.script.key, name, "delay").randint(1, 5)
                self._questions[name] = (len(self._decided) + delay, decided)

    def _refresh(self, name: str) -> None:
        texts = self._world.texts(self._queue.table, self._world.named(self._queue.table, name))
        if name in self.script.files and all(it.holds_for(texts[it.field]) for it in self._queue.groups[0]):
            self._to_do.setdefault(name)
        else:
            self._to_do.pop(name, None)

    def _move_on(self, name: str, action: Action) -> str:
        """Let all that is due happen. It returns the error, if the action is to seem to time out."""
        count, error = len(self._decided), ""
        self._world.store.now = NOW + timedelta(minutes=60 * _HOURS * count // len(self.script.files))
        for asked in [each for each, (due, _) in self._questions.items() if due <= count]:
            self._answer(asked)
        # Nobody can know that more is to come, so it all comes before the queue is seen to be empty.
        while self._coming and (self._coming[-1][0] <= count or not self._to_do):
            self._due.append(self._coming.pop()[1])
        for event in tuple(self._due):
            if event.times_out:
                target = (
                    name if not error and action.name == event.after and self._fits(event, name) else None
                )
            else:
                target = self._target(event)
            if target:
                self._due.remove(event)
                self._happen(target, event)
                error = event.times_out or error
        return error

    def _target(self, event: Event) -> str | None:
        if event is self._role.arrival:
            return self._late.pop(0)
        nearby = islice(reversed(self._decided) if event.after else self._to_do, _NEARBY)
        fitting = list(islice((name for name in nearby if self._fits(event, name)), 3))
        return Dice(self.script.key, len(self._decided)).choice(fitting) if fitting else None

    def _fits(self, event: Event, name: str) -> bool:
        """A case has one event at most, and is reopened only if it was rightly decided."""
        story = self._stories.get(name, _Story())
        if story.events or name not in self.script.files or not event.fits(self.script.files[name]):
            return False
        if not (last := story.standing):
            return not event.after
        right = story.expected[next(at for at, each in enumerate(story.done) if each is last)]
        return last.action == event.after and any(each.allows(last) for each in right)

    def _answer(self, name: str) -> None:
        _, asked = self._questions.pop(name)
        self._happen(name, Event(ANSWER, lambda pen, file: self._role.answer(pen, file, asked)))

    def _happen(self, name: str, event: Event) -> None:
        story = self._stories.setdefault(name, _Story())
        dice = Dice(self.script.key, name, len(story.events))
        happening = Happening(Scribe(self._world, dice), self._voice, dice, self._general)
        finding = event.happen(happening, self.script.files[name])
        happening.scribe.put()
        story.events.append(event.name)
        if finding:
            (self._general if event.general else story.findings).append(finding)
            story.cues += [clue.cue(turn=len(story.done)) for clue in finding.clues]
        if event.general:
            self._desk.policy.clear()
        self._refresh(name)


def _in_words(action: Action, name: str, arguments: Mapping[str, str]) -> str:
    rest = [f"{key} {text}" for key, text in arguments.items() if text and key not in action.phrased]
    return action.in_words(name, arguments) + "".join(f", with the {each}" for each in rest)
