"""When a shift's events happen, and to which cases."""

from bisect import insort
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta
from itertools import islice
from operator import itemgetter

from compbench.grading.decisions import Decision
from compbench.task.shifts.findings import Finding
from compbench.task.shifts.pen import Happening
from compbench.task.shifts.phrasebook import Voice
from compbench.task.shifts.role import Event
from compbench.task.shifts.scribe import Scribe
from compbench.task.shifts.script import Script, Story
from compbench.world import mail
from compbench.world.clock import NOW
from compbench.world.core_tables import MAIL
from compbench.world.dice import Dice
from compbench.world.query import Query
from compbench.world.tables import Row
from compbench.world.world import Refused, World

ANSWER = "answer"
"""The event that every role has."""
_MINUTES_IN_A_SHIFT = 480
_NEARBY = 64
"""An event looks for its case among this many of the next, or of the last."""
_PATIENCE = 2
"""For how many decisions an event waits for a case to which it can happen."""
_LONGEST_ANSWER, _LONGEST_SEQUEL = 8, 3
"""As fractions of the shift: an eighth and a third."""
_AT_LEAST = 5
"""However short the shift, either may take this many decisions."""


class Events:
    def __init__(self, script: Script, world: World, queue: Query, stories: Mapping[str, Story]) -> None:
        self._script, self._world, self._queue, self._stories = script, world, queue, stories
        self._voice = Voice(script.role.phrasebook, Dice(script.key, "voice of events"))
        self._coming = sorted(script.events, key=lambda due: due[0])[::-1]
        self._due: list[tuple[int, Event]] = []
        """Those that wait for a case to which they can happen."""
        self._sequels: list[tuple[int, str, Event]] = []
        """Each with the count of decided cases at which it comes, and its case."""
        self._limits = {twist.name for twist in script.role.twists if twist.source == "limit"}
        self._places = {name: at for at, name in enumerate(script.files)}
        self._happened = Counter[str]()
        self._seen = world.store.revision
        """The writes up to which the queue and the mail have been followed."""
        self._unheard = mail.messages(world, *mail.unread_threads(world))
        self.late = list(script.late)
        self.to_do = dict.fromkeys(name for name in script.files if name not in self.late)
        self.decided: dict[str, None] = {}
        self.questions: dict[str, tuple[int, Decision]] = {}
        """By case: the count of decided cases at which the answer comes, and what was asked."""
        self.general: list[Finding] = []
        """The findings that bear on every case, or that reach many."""
        self.for_all: list[Finding] = []
        """The former alone."""

    def follow(self, name: str, decision: Decision | None) -> str:
        """Let all happen that is due after a decision, or after one was taken back.

        It returns the error, if the action is to seem to time out.
        """
        self.questions.pop(name, None)
        if decision:
            self.decided[name] = None
            if self._script.role.asks(decision):
                self.questions[name] = (self._later(name, _LONGEST_ANSWER), decision)
        self._catch_up()
        count = len(self.decided)
        minutes = _MINUTES_IN_A_SHIFT * count // len(self._script.files)
        self._world.store.now = NOW + timedelta(minutes=minutes)
        for asked in [each for each, (due, _) in self.questions.items() if due <= count]:
            self._answer(asked)
        error = self._bring_on(name)
        # Nobody can know that more is to come, so it all comes before the queue is seen to be empty.
        return error if self.to_do else self._bring_on(name) or error

    def keep_up(self) -> None:
        """After what decides no case, such as a part. Nothing happens unless the queue is now empty."""
        self._catch_up()
        if not self.to_do:
            self._bring_on()

    def new_mail(self) -> list[Row]:
        """What was unread when the shift began or has come since, each message once."""
        came, self._unheard = self._unheard, []
        return came

    def wait(self) -> bool:
        if self.to_do:
            raise Refused("There is still work in your queue. You can wait once it is empty.")
        if not self.questions:
            return False
        self._answer(min(self.questions, key=lambda name: self.questions[name][0]))
        self.keep_up()
        return True

    def _later(self, name: str, fraction: int) -> int:
        longest = max(_AT_LEAST, len(self._script.files) // fraction)
        return len(self.decided) + Dice(self._script.key, name, "delay", fraction).randint(1, longest)

    def _bring_on(self, latest: str = "") -> str:
        while self._coming and (self._coming[-1][0] <= len(self.decided) or not self.to_do):
            self._due.append(self._coming.pop())
        error = ""
        for due in tuple(self._due):
            for event in self._or_instead(*due):
                if name := self._case_for(event, latest):
                    self._due.remove(due)
                    self._happen(name, event)
                    error = event.times_out or error
                    break
        while self._sequels and (self._sequels[0][0] <= len(self.decided) or not self.to_do):
            self._happen(*self._sequels.pop(0)[1:])
        return error

    def _or_instead(self, count: int, event: Event) -> Iterator[Event]:
        """The event and, if it has waited long enough for a case, the others that may take its place."""
        yield event
        if len(self.decided) >= count + _PATIENCE or len(self.to_do) <= _PATIENCE:
            others = Dice(self._script.key, count).sample(
                self._script.role.events, len(self._script.role.events)
            )
            yield from sorted(others, key=lambda it: (it.changes_a_case != event.changes_a_case, it.harmless))

    def _case_for(self, event: Event, latest: str) -> str | None:
        if event is self._script.role.arrival:
            return self.late.pop(0)
        if self._is_used_up(event):
            return None
        fitting = (name for name in self._nearby(event, latest) if self._fits(event, name))
        nearest = list(islice(fitting, 3))
        return Dice(self._script.key, len(self.decided)).choice(nearest) if nearest else None

    def _is_used_up(self, event: Event) -> bool:
        """One that may come three times may come once in each third of the shift."""
        earned = (event.times or 0) * (len(self.decided) - 1) // len(self._script.files)
        return bool(event.times) and self._happened[event.name] > earned

    def _nearby(self, event: Event, latest: str) -> Iterable[str]:
        if event.times_out:
            return [latest] if latest else []
        if event.after:
            return islice(reversed(self.decided), _NEARBY)
        # The head of the queue runs out of cases that fit, for a player who leaves it and works further down.
        passed_over = len(self.decided) - self._places.get(next(iter(self.to_do), ""), 0)
        # One that has just been taken back is in the player's hands, and so must not change unannounced.
        return islice((name for name in self.to_do if name != latest), _NEARBY + max(0, passed_over))

    def _fits(self, event: Event, name: str) -> bool:
        """A case is picked once at most. Were rightness to count here, events would give it away.

        Nor does an instruction come twice for one class, as its two endings might disagree."""
        story = self._stories[name]
        is_free = not story.was_picked and (event.general or event.name not in story.events)
        is_open_to_it = is_free and story.last_action == event.after and not self._would_excuse(event, name)
        return is_open_to_it and event.fits(self._script.files[name])

    def _would_excuse(self, event: Event, name: str) -> bool:
        """Another ground for a case that turns on a limit would let a wrong guess at the limit pass."""
        file, is_for_one = self._script.files[name], not (event.general or event.times)
        return (
            event.changes_a_case
            and is_for_one
            and not self._limits.isdisjoint((*file.findings, *file.near_misses))
        )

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
        self._catch_up()

    def _catch_up(self) -> None:
        """An action or an event may move any case in or out of the queue."""
        store, table = self._world.store, self._queue.table
        written, self._seen = store.history[self._seen :], store.revision
        letters = (it.id for it in written if it.table == MAIL.name and it.before is None)
        self._unheard += (self._world.get(MAIL.name, id) for id in letters)
        for id in dict.fromkeys(it.id for it in written if it.table == table):
            if (row := store.get(table, id)) and (name := self._world.name(table, row)) in self._script.files:
                self._place(name, row)

    def _place(self, name: str, row: Row) -> None:
        (conditions,) = self._queue.groups
        texts = self._world.texts(self._queue.table, row, (it.field for it in conditions))
        if all(condition.holds_for(texts[condition.field]) for condition in conditions):
            self.to_do.setdefault(name)
        else:
            self.to_do.pop(name, None)
