"""Picking the case to which an event happens."""

from collections.abc import Iterable, Mapping
from itertools import islice

from compbench.task.shifts.role import Event
from compbench.task.shifts.script import Script, Story
from compbench.task.shifts.worklist import Worklist
from compbench.world.dice import Dice

_NEARBY = 64
"""An event looks for its case among this many of the next, or of the last."""


class Picker:
    def __init__(self, script: Script, cases: Worklist, stories: Mapping[str, Story]) -> None:
        self._script, self._cases, self._stories = script, cases, stories
        self._limits = {twist.name for twist in script.role.twists if twist.source == "limit"}
        self._places = {name: at for at, name in enumerate(script.files)}

    def case_for(self, event: Event, latest: str) -> str | None:
        """One of the nearest that fit, if any does. `latest` is the case that has just been acted on."""
        fitting = (name for name in self._nearby(event, latest) if self._fits(event, name))
        nearest = list(islice(fitting, 3))
        return Dice(self._script.key, len(self._cases.decided)).choice(nearest) if nearest else None

    def _nearby(self, event: Event, latest: str) -> Iterable[str]:
        to_do, decided = self._cases.to_do, self._cases.decided
        if event.times_out:
            return [latest] if latest else []
        if event.after:
            return islice(reversed(decided), _NEARBY)
        # The head of the queue runs out of cases that fit, for a player who leaves it and works further down.
        passed_over = len(decided) - self._places.get(next(iter(to_do), ""), 0)
        # One that has just been taken back is in the player's hands, and so must not change unannounced.
        return islice((name for name in to_do if name != latest), _NEARBY + max(0, passed_over))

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
        turns_on_a_limit = not self._limits.isdisjoint((*file.findings, *file.near_misses))
        return event.changes_a_case and is_for_one and turns_on_a_limit
