"""Playing a run's episodes, and beginning again those that a server or the harness failed."""

import logging
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace

from compbench.agents.custom import is_custom, require_loadable
from compbench.agents.steps import storable
from compbench.errors import UsageError, in_one_line, unknown
from compbench.runs.folder import DISCARDED, RunFolder
from compbench.runs.format import Discarded, Job, Loss, Manifest, Result, Settings, Trace
from compbench.runs.manifests import new_manifest
from compbench.runs.results import result_of, with_discarded
from compbench.runs.spending import Budget, require_prices
from compbench.runs.workers import Workers

ATTEMPTS = 3
"""How often an episode is begun before a fault that is nobody's is recorded as its result."""
SAMPLE = 8
"""How many more episodes are tried before a run whose agent has never acted is given up."""

_TRIAL = "One step was played, to see whether the agent can still act."
_IN_VAIN = "Stopped, as the first %d episodes all ended in an error before any action. The last was: %s"


def plan(agent: str, settings: Settings, jobs: Sequence[Job]) -> Manifest:
    """Describe a run, having checked all that can be checked before the first episode."""
    if (agent == "llm") != bool(settings.model):
        raise UsageError("--agent llm needs --model and --base-url, and no other agent takes them.")
    if (settings.mistakes or settings.coordinates) and (agent, settings.mode) != ("oracle", "browser"):
        raise UsageError("--mistakes and --coordinates are for --agent oracle, in the browser.")
    if is_custom(agent) and not settings.command:
        require_loadable(agent, settings.agent_arguments)
    elif settings.agent_arguments:
        raise UsageError("--agent-arg is for an agent in Python, named as module:attribute.")
    elif not settings.command and agent not in (known := ("llm", "oracle")):
        raise unknown("agent", agent, known, "Use oracle, llm, or module:attribute for one of your own.")
    if agent == "oracle" and settings.observe == "screenshot":
        raise UsageError("The oracle reads the accessibility tree. Use --observe text or --observe full.")
    if settings.coordinates and settings.observe != "full":
        raise UsageError("--coordinates needs --observe full.")
    is_compact = settings.model and settings.model.compact
    if settings.mode == "tools" and (settings.observe != "text" or is_compact):
        raise UsageError("--mode tools has no pages. Leave out --observe and --compact.")
    if settings.browser == "own" and not settings.command:
        raise UsageError("--browser own is for --command. Other agents use compbench's browser.")
    if agent == "oracle" and (settings.prices or settings.max_cost):
        raise UsageError("The oracle uses no model, and has no cost. Leave out --prices and --max-cost.")
    if settings.max_cost:
        require_prices(settings)
    return new_manifest(agent, settings, jobs)


class Run:
    """Iterating over it plays the episodes, and yields each result once it is stored."""

    def __init__(self, folder: RunFolder, jobs: Sequence[Job], workers: Workers) -> None:
        self._folder, self._workers = folder, workers
        self._agent, self._settings = folder.manifest.agent, folder.manifest.settings
        self._playing: dict[Future[Trace | Loss], tuple[Job, list[Loss]]] = {}
        self._discarded = defaultdict[Job, list[Discarded]](list)
        for attempt in folder.discarded():
            self._discarded[attempt.job].append(attempt)
        # Those that ended as errors come last, or they could stop every repeat before it tried another.
        self._waiting = deque(sorted(jobs, key=lambda job: len(self._discarded.get(job, ())) // ATTEMPTS))
        self._has_acted = False
        self._errors: list[str] = []
        # Until the agent has acted, its failures are held back, and only a sample of the rest is begun.
        self._held: list[Trace] = []
        self._sample: deque[Job] = deque()
        self._budget = Budget(folder)
        self.is_stopped = False
        """Whether episodes were left unplayed for `max_cost`."""
        self.unfinished: list[Discarded] = []
        """The attempts that were not begun again for it."""

    def __iter__(self) -> Iterator[Result]:
        while True:
            # Only a few are queued at once, so that a long run takes no more memory than a short one.
            next_up = self._sample if self._held else self._waiting
            room = 0 if self._is_in_vain else self._budget.room(self._workers.count)
            while next_up and len(self._playing) < room:
                self._begin(next_up.popleft(), [])
            if self._playing:
                done = wait(self._playing, return_when=FIRST_COMPLETED).done
                # Finished episodes are stored before any refusal stops the run.
                for future in sorted(done, key=lambda future: bool(future.exception())):
                    yield from self._take(*self._playing.pop(future), _outcome(future))
            elif not (self._held or self._waiting or self.unfinished):
                return
            elif not self._budget.is_open:
                self._discard_held(false_start=False)
                self._budget.require_known()
                self.is_stopped = True
                return
            elif self._is_in_vain:
                logging.getLogger(__name__).warning(_IN_VAIN, len(self._errors), self._errors[-1])
                return
            elif self._acts_where_it_did():
                yield from self._release()
            else:
                raise self._give_up()

    @property
    def _is_in_vain(self) -> bool:
        """As with a wrong key, for which a command blames its server."""
        return len(self._errors) >= SAMPLE and not (self._has_acted or self._held)

    def _begin(self, job: Job, losses: list[Loss]) -> None:
        self._playing[self._workers.begin(self._agent, self._settings, job)] = (job, losses)

    def _take(self, job: Job, losses: list[Loss], outcome: Trace | Loss) -> Iterator[Result]:
        attempts = len(losses) + 1
        if isinstance(outcome, Loss) and attempts == ATTEMPTS and all(loss.crash for loss in losses):
            outcome = outcome.crash or outcome  # killed each time, as for want of memory, is its own doing
        self._budget.count(job, outcome)
        if _has_action(outcome):
            yield from self._release()
        if isinstance(outcome, Trace):
            trace = replace(outcome, result=outcome.result.model_copy(update={"attempts": attempts}))
            if self._has_acted:
                yield self._store(trace)
            else:
                self._hold(trace)
            return
        self._discard(attempt := Discarded(**dict(job), error=outcome.cause, usage=outcome.usage))
        if attempts == ATTEMPTS:
            self._errors.append(outcome.cause)
            row = result_of(job, self._settings, "error", attempts=attempts, error=outcome.cause)
            yield self._folder.add(with_discarded(row, self._discarded[job]))
        elif self._budget.is_open:
            self._begin(job, [*losses, outcome])
        else:
            self.unfinished.append(attempt)

    def _store(self, trace: Trace) -> Result:
        row = with_discarded(trace.result, self._discarded.get(trace.result.job, ()))
        return self._folder.add(replace(trace, result=row))

    def _discard(self, attempt: Discarded) -> None:
        self._folder.discard(attempt)
        self._discarded[attempt.job].append(attempt)

    def _discard_held(self, false_start: bool) -> None:
        for row in (trace.result for trace in self._held):
            error = row.error or row.status
            self._discard(Discarded(**dict(row.job), error=error, usage=row.usage, false_start=false_start))

    def _hold(self, trace: Trace) -> None:
        if not self._held:
            self._sample = deque(_spread_over(self._waiting, self._tried()))
            sampled = set(self._sample)
            self._waiting = deque(job for job in self._waiting if job not in sampled)
        self._held.append(trace)

    def _release(self) -> Iterator[Result]:
        """The agent can act, so it has failed the episodes in which it did not."""
        self._has_acted = True
        self._waiting.extendleft(reversed(self._sample))
        self._sample.clear()
        while self._held:
            yield self._store(self._held.pop(0))

    def _acts_where_it_did(self) -> bool:
        """When a run goes on, the agent may have broken since, or only its worst episodes may be left."""
        if not (earlier := next((result.job for result in self._folder.results() if result.steps), None)):
            return False
        one_step = self._settings.model_copy(update={"max_steps": 1})
        self._budget.count(earlier, outcome := _outcome(self._workers.begin(self._agent, one_step, earlier)))
        if outcome.usage:
            self._discard(Discarded(**dict(earlier), error=_TRIAL, usage=outcome.usage, trial=True))
        return _has_action(outcome)

    def _give_up(self) -> UsageError:
        failed = [trace.result for trace in self._held]
        self._discard_held(false_start=True)
        which = "the one episode that was" if len(failed) == 1 else f"each of the {len(failed):,} episodes"
        more = " If it can act in other episodes, a repeat tries more of them."
        return UsageError(
            f"The agent failed before its first action in {which} tried, so no score is stored "
            f"({failed[0].cause}). More is in {self._folder.path / DISCARDED}. "
            f"Mend it, and repeat the command.{'' if self._tried().issuperset(self._waiting) else more}"
        )

    def _tried(self) -> set[Job]:
        return {job for job, attempts in self._discarded.items() if any(it.false_start for it in attempts)}


def _spread_over(waiting: Sequence[Job], tried: set[Job]) -> list[Job]:
    """Episodes from all over the run. Each time that it is given up, the next sample is new and larger."""
    untried = sorted((job for job in waiting if job not in tried), key=lambda job: (job.task, job.seed))
    if len(untried) <= (size := SAMPLE + len(tried)):
        return untried
    return [untried[(len(untried) * (slot + 1)) // size - 1] for slot in range(size)]


def _outcome(future: Future[Trace | Loss]) -> Trace | Loss:
    if (fault := future.exception()) and not isinstance(fault, UsageError):
        return Loss(storable(f"The worker hung or was killed ({in_one_line(fault)})."))
    return future.result()


def _has_action(outcome: Trace | Loss) -> bool:
    return outcome.acted if isinstance(outcome, Loss) else bool(outcome.result.steps)
