"""What a run has spent, and the limit that `--max-cost` sets to it."""

from collections.abc import Iterator
from dataclasses import dataclass

from compbench.agents.price_list import listing_of
from compbench.agents.prices import EXAMPLE, Prices, dollars
from compbench.agents.usage import Usage
from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Loss, Settings, Trace
from compbench.runs.results import at_prices, total
from compbench.task.registry import get_task

_NO_LIMIT = "or leave out --max-cost"


@dataclass
class Spent:
    known: float = 0
    """The dollars of the episodes and discarded attempts that have a cost."""
    priced: int = 0
    unpriced: int = 0

    def add(self, cost: float | None) -> None:
        if cost is None:
            self.unpriced += 1
        else:
            self.known, self.priced = round(self.known + cost, 12), self.priced + 1

    def __str__(self) -> str:
        return "at least " * bool(self.unpriced) + dollars(self.known)


def spent_in(folder: RunFolder, prices: Prices | None = None) -> Spent:
    """Other prices may take the place of the run's own."""
    spent = Spent()
    for cost in _costs(folder, prices):
        spent.add(cost)
    return spent


def _costs(folder: RunFolder, prices: Prices | None) -> Iterator[float | None]:
    """An episode's row includes its discarded attempts, so they count apart only until it has a verdict."""
    attempts = [at_prices(attempt, prices) for attempt in folder.discarded()]
    without_a_verdict = {attempt.job for attempt in attempts}
    for result in folder.results():
        if result.status != "error":
            without_a_verdict.discard(result.job)
            yield at_prices(result, prices).cost
    for attempt in attempts:
        if attempt.usage and (attempt.trial or attempt.job in without_a_verdict):
            yield attempt.usage.cost


def require_prices(settings: Settings) -> None:
    """Whether an agent of the user's own tells its cost shows only once it has played."""
    if (model := settings.model) and not (settings.prices or listing_of(model)):
        raise UsageError(
            f"--max-cost needs prices, and none are listed for {model.name} at {model.base_url}. "
            f"Give them for a million tokens, such as --prices {EXAMPLE}, {_NO_LIMIT}."
        )


class Budget:
    """Says how many episodes may be under way."""

    def __init__(self, folder: RunFolder) -> None:
        self._limit = folder.manifest.settings.max_cost
        self._spent = Spent() if self._limit is None else spent_in(folder)
        self._blind_since: Job | None = None
        if not self._spent.priced and self._limit is not None:
            self._blind_since = next((result.job for result in folder.results() if result.steps), None)

    def count(self, job: Job, outcome: Trace | Loss) -> None:
        if (usage := outcome.usage) or (isinstance(outcome, Trace) and outcome.result.steps):
            self._spent.add(cost := usage.cost if usage else None)
            if cost is None:
                self._blind_since = self._blind_since or job

    @property
    def is_open(self) -> bool:
        return self._limit is None or (self._spent.known < self._limit and not self._blind_since)

    def room(self, workers: int) -> int:
        """An episode in a queue cannot be called back, so under a limit none waits there.

        The first plays alone, in case its cost cannot be known.
        """
        if self._limit is None:
            return 2 * workers
        return (workers if self._spent.priced else 1) * self.is_open

    def require_known(self) -> None:
        if job := self._blind_since:
            raise UsageError(
                f"--max-cost cannot be kept, as the cost of {job.task} seed {job.seed} is not known. "
                "Finished episodes are stored. To go on, let the agent tell its cost, "
                f"give --prices if it tells its tokens, {_NO_LIMIT}."
            )


class CutOff(RuntimeError):
    """The attempt is discarded, and is nobody's failure."""


class Meter:
    """Watches an episode under way. Only a shift is ever cut off, as it can cost hundreds of the others."""

    def __init__(self, settings: Settings, job: Job) -> None:
        self._settings, self._spent = settings, Spent()
        self._limit = settings.max_cost if get_task(job.task).role else None

    def add(self, usage: Usage | None) -> None:
        if self._limit is None or not usage or usage.is_idle:
            return
        bill = total([usage], self._settings)
        self._spent.add(bill.cost if bill else None)
        if self._spent.unpriced:
            raise CutOff("The shift's cost cannot be known, so --max-cost could not be kept.")
        if self._spent.known >= self._limit:
            raise CutOff(f"This shift alone had cost {self._spent}, which is all that --max-cost allows.")
