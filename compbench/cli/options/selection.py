"""The options that say which episodes are played, and in what manner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from compbench.agents.keys import REQUESTER_KEY
from compbench.agents.model import Model
from compbench.cli.options import YEAR, Dialogue, Pack, checked_url
from compbench.cli.output import notify
from compbench.env.browser import Observe
from compbench.errors import UsageError
from compbench.runs.format import TIME_LIMIT, TIME_PER_PAR, Browser, Job, Settings
from compbench.runs.jobs import has_shift
from compbench.runs.selection import select
from compbench.task.splits import Split
from compbench.task.task import Mode
from compbench.task.version import BENCHMARK_VERSION
from compbench.train.pool import Pool


@dataclass(frozen=True)
class Selection:
    suite: Annotated[str | None, Option(help="A named set of instances, such as smoke.")] = None
    task: Annotated[list[str] | None, Option(help="A task id or glob. May be repeated.")] = None
    instances: Annotated[Path | None, Option(help="A CSV file with the columns task and seed.")] = None
    pool: Annotated[Path | None, Option(help="A file that `compbench pool` wrote.")] = None
    pack: Pack = None
    seeds: Annotated[str | None, Option(help="Such as 0-4,9. By default the suite's, or 0.")] = None
    split: Annotated[Split | None, Option(help="Draw --episodes instances from this split.")] = None
    episodes: Annotated[int | None, Option(min=1, help="How many, balanced over families.")] = None
    repeats: Annotated[int, Option(min=1, help="How often each instance is played.")] = 1

    @property
    def has_selectors(self) -> bool:
        """Other than a pack, which by itself may only be there to be named from."""
        return replace(self, pack=None, task=self.task or None) != Selection()

    def jobs(self, settings: Settings) -> list[Job]:
        selectors: dict[str, Any] = vars(self) | {"pool": self.pool and _pooled(self.pool, settings)}
        return select(settings, notify, **selectors)


def _pooled(file: Path, settings: Settings) -> list[tuple[str, int]]:
    pool = Pool.read(file)
    if (pool.mode, pool.dialogue) != (settings.mode, settings.dialogue):
        manner = f"--mode {pool.mode}{' --dialogue' * pool.dialogue}"
        notify(f"{file} was probed with {manner}, and this run is played otherwise.")
    if pool.benchmark_version != BENCHMARK_VERSION:
        notify(f"{file} was probed on another benchmark version, so its instances may differ.")
    return [(member.task, member.seed) for member in pool.members]


@dataclass(frozen=True)
class Manner:
    mode: Annotated[Mode, Option(help="Pages, or tool calls on the same records.")] = "browser"
    observe: Annotated[Observe | None, Option(help="By default text for llm, and otherwise full.")] = None
    browser: Annotated[Browser, Option(help="own, if the agent brings one.")] = "server"
    max_steps: Annotated[
        int | None, Option(min=1, help="By default 50, 150 or 200 by level. A shift's grows with its par.")
    ] = None
    give_protocol: Annotated[bool, Option("--give-protocol", help="Put it in L3 goals.")] = False
    dialogue: Dialogue = False
    requester_model: Annotated[str | None, Option(help="A model to play the requester.")] = None
    requester_url: Annotated[str | None, Option(help=f"Its server. The key is {REQUESTER_KEY}.")] = None

    def settings(self, usual: Observe = "full") -> Settings:
        """`usual` is what the agent observes in the browser if nothing is said."""
        if self.mode == "tools" and (self.observe not in (None, "text") or self.browser == "own"):
            raise UsageError("--mode tools has no pages. Leave out --observe and --browser.")
        if self.browser == "own" and self.observe:
            raise UsageError("An agent with its own browser sees what it likes. Leave out --observe.")
        return Settings(
            mode=self.mode,
            observe="text" if self.mode == "tools" else self.observe or usual,
            browser=self.browser,
            max_steps=self.max_steps,
            give_protocol=self.give_protocol,
            dialogue=self.dialogue,
            requester=self._requester(),
        )

    def _requester(self) -> Model | None:
        if not (self.requester_model or self.requester_url):
            return None
        if not (self.requester_model and self.requester_url):
            raise UsageError("--requester-model and --requester-url go together.")
        if not self.dialogue:
            raise UsageError("--requester-model needs --dialogue.")
        url = checked_url(self.requester_url, "--requester-url", REQUESTER_KEY)
        return Model(name=self.requester_model, base_url=url, part="requester")


_TIMEOUT = (
    f"Your own agent's seconds for an episode. By default {TIME_LIMIT}, "
    f"and {TIME_PER_PAR} more for each step of a shift's par."
)
Timeout = Annotated[int | None, Option(min=1, max=YEAR, help=_TIMEOUT)]


def timed(settings: Settings, jobs: Sequence[Job], timeout: int | None) -> Settings:
    per_par = TIME_PER_PAR if timeout is None and has_shift(jobs) else 0
    limits = {"timeout": float(timeout or TIME_LIMIT), "timeout_per_par": float(per_par)}
    return settings.model_copy(update=limits)
