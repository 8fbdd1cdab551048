"""One episode's shift as it goes on. Each decision is judged just before it is carried out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from compbench.app.session import Session
from compbench.grading.decisions import ARRIVE, WAIT, Case, Decided, Decision
from compbench.task.checks.ledger import Ledger
from compbench.task.shifts.direct_desk import DirectShiftDesk, as_message
from compbench.task.shifts.events import Events
from compbench.task.shifts.script import Script, Story
from compbench.task.shifts.work import study
from compbench.task.shifts.worklist import Worklist
from compbench.world.actions import Action
from compbench.world.do_action import do_action, read_arguments
from compbench.world.records import Record
from compbench.world.roles import SYSTEM
from compbench.world.store import Author
from compbench.world.world import TimedOut, World


class Day:
    def __init__(self, script: Script, world: World) -> None:
        self.script, self._role, self._actions = script, script.role, world.company.declared.actions
        self.step = 0
        """The steps that the player has taken."""
        self._world = replace(world, role=SYSTEM, author=Author())
        self._desk = DirectShiftDesk(Session(self._world))
        self._queue = self._role.queue(self._desk.clerk)
        self._stories = defaultdict[str, Story](Story)
        self._cases = Worklist(script, self._world, self._queue)
        self._events = Events(script, self._world, self._cases, self._stories)
        self._studied_after = -1
        """How many general events had happened when the policy was last read."""

    @property
    def decided(self) -> int:
        """How many cases have had a decision."""
        return len(self._cases.decided)

    def act(self, world: World, action: Action, id: int, texts: Mapping[str, str]) -> Record:
        row = world.get(action.table, id)
        name = world.name(action.table, row)
        story, is_a_case = self._stories[name], name in self.script.files
        undone = self._undone_by(story, action)
        decisions = self._decide(name) if is_a_case and undone is None else ()
        result = do_action(world, action, id, texts)
        if undone is None:
            arguments = read_arguments(world, action.fields(world.company, row).values(), texts)
            right = self._role.right_now(decisions)
            is_early = action.name not in self._role.parts and any(
                it.action in self._role.parts for it in right
            )
            story.add(self._decided(name, action, arguments), right, decisions if is_early else ())
        else:
            story.undo(undone)
        if not is_a_case or (undone is None and action.name in self._role.parts):
            self._events.keep_up()
        elif error := self._events.follow(name, story.done[-1] if undone is None else None):
            raise TimedOut(error)
        return result

    def wait(self) -> bool:
        return self._events.wait()

    def right(self, name: str) -> Sequence[Decision]:
        """The decisions that are right for a case, as the world stands."""
        return self._role.right_now(self._decide(name))

    def stated(self, name: str) -> Sequence[Decision]:
        """The same, by the independent check."""
        file = self.script.files[name]
        findings = [*file.findings.values(), *self._stories[name].findings, *self._events.for_all]
        return self._role.right_now(self._role.check(file, findings, Ledger(self._world)))

    def decisions(self) -> tuple[Decided, ...]:
        return tuple(each for name in sorted(self._stories) for each in self._stories[name].done)

    def cases(self) -> tuple[Case, ...]:
        return tuple(map(self._case, self.script.files))

    def _decide(self, name: str) -> Sequence[Decision]:
        if self._studied_after < len(self._events.general):
            self._desk.policy, self._studied_after = {}, len(self._events.general)
            study(self._role, self._desk)
        self._desk.keep_instructions(self._role.phrasebook, map(as_message, self._cases.new_mail()))
        return self._role.decide(self._desk, Record(self._queue.table, name))

    def _undone_by(self, story: Story, action: Action) -> int | None:
        """The place of the last decision that stands, if this is the action that takes it back."""
        standing = [
            at for at, it in enumerate(story.done) if not it.undone and it.action not in self._role.parts
        ]
        return next(
            (at for at in standing[-1:] if self._actions[story.done[at].action].undo == action.name), None
        )

    def _decided(self, name: str, action: Action, arguments: dict[str, str]) -> Decided:
        return Decided(
            action=action.name,
            arguments=arguments,
            words=_in_words(action, name, arguments),
            table=action.table,
            record=name,
            step=self.step,
            final=not action.undo,
        )

    def _case(self, name: str) -> Case:
        file, story = self.script.files[name], self._stories[name]
        hidden = [twist for twist in file.findings if twist not in file.twists]
        return Case(
            table=self._queue.table,
            name=name,
            twists=tuple(file.twists),
            near_misses=(*file.near_misses, *hidden),
            events=tuple(story.events),
            cues=(*self.script.cues[name], *story.cues),
            expected=tuple(self._worded(name, right) for right in story.expected),
            outstanding=self._outstanding(name),
        )

    def _outstanding(self, name: str) -> tuple[Decision, ...]:
        """A case that is out of the queue needs more only if an event or other work has reopened it.

        The check is asked first whether one has, as it reads no paper and so is much the quicker."""
        if name in self._events.questions:
            return (WAIT,)
        if name in self._cases.late:
            return (ARRIVE,)
        story = self._stories[name]
        is_open = name in self._cases.to_do or ((story.events or story.is_right) and self.stated(name))
        return self._worded(name, self.right(name)) if is_open else ()

    def _worded(self, name: str, decisions: Iterable[Decision]) -> tuple[Decision, ...]:
        words = (
            (it, it.words or _in_words(self._actions[it.action], name, it.arguments)) for it in decisions
        )
        return tuple(decision.model_copy(update={"words": text}) for decision, text in words)


def _in_words(action: Action, name: str, arguments: Mapping[str, str]) -> str:
    rest = [f"{key} {text}" for key, text in arguments.items() if text and key not in action.phrased]
    return action.in_words(name, arguments) + "".join(f", with the {each}" for each in rest)
