"""Timing the same oracle actions in compbench's environment, in a stock BrowserEnv and as bare CDP calls."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from statistics import fmean

import psutil
from browsergym.core.env import BrowserEnv

from compbench import task_class
from compbench.env.actions import ACTION_SET
from compbench.env.base import Observation
from compbench.env.browser import Observe
from compbench.env.environment import Environment
from compbench.task.move import Move
from compbench.task.suites import Suite
from compbench.world.company import companies
from compbench.world.installed import part

_RESETS = 5
_CDP_CALLS: dict[str, dict[str, object]] = {
    "Accessibility.getFullAXTree": {},
    "DOMSnapshot.captureSnapshot": {"computedStyles": [], "includeDOMRects": True, "includePaintOrder": True},
    "Page.captureScreenshot": {"format": "png", "optimizeForSpeed": True},
}


@dataclass(frozen=True)
class Script:
    task: str
    seed: int
    actions: Sequence[str]


@dataclass
class Timings:
    resets: list[float] = field(default_factory=list)
    steps: list[float] = field(default_factory=list)
    passed: int = 0
    megabytes: float = 0.0


@contextmanager
def timed(seconds: list[float]) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds.append(time.perf_counter() - started)


def megabytes() -> float:
    """The proportional set size of this process and all that it started."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sizes = (
        process.as_dict(["memory_full_info"])["memory_full_info"]
        for process in family
        if process.is_running()
    )
    return float(sum(size.pss for size in sizes if size)) / 2**20


def record(suite: Suite) -> list[Script]:
    return [_record(task, seed) for task, seed in suite]


def _record(task: str, seed: int) -> Script:
    actions = []

    def step(move: Move) -> Observation:
        actions.append(move.action)
        return env.step(move.action)[0]

    with closing(Environment(task, observe="text")) as env:
        observation, _ = env.reset(seed=seed)
        assert env.episode
        part("oracle")(env.episode.instance.assignment, observation, step)
    return Script(task, seed, actions)


def ours(scripts: Sequence[Script], observe: Observe) -> Timings:
    return _replay(scripts, lambda task: Environment(task, observe=observe))


def stock(scripts: Sequence[Script], slow_mo: int, delay: float) -> Timings:
    def make(task: str) -> BrowserEnv:
        mapping = ACTION_SET.to_python_code
        return BrowserEnv(
            task_class(task), slow_mo=slow_mo or None, pre_observation_delay=delay, action_mapping=mapping
        )

    return _replay(scripts, make)


def _replay(scripts: Sequence[Script], make: Callable[[str], BrowserEnv]) -> Timings:
    timings = Timings()
    for script in scripts:
        with closing(make(script.task)) as env:
            # The first reset is untimed: it builds the company's world, which happens once in a process.
            env.reset(seed=script.seed)
            for _ in range(_RESETS):
                env.step("noop(300)")
                with timed(timings.resets):
                    env.reset(seed=script.seed)
            for action in script.actions:
                with timed(timings.steps):
                    reward = env.step(action)[1]
            timings.passed += int(reward)
            timings.megabytes = max(timings.megabytes, megabytes())
    return timings


def floor(scripts: Sequence[Script]) -> dict[str, float]:
    """The mean time of each bare call that an observation needs, on the pages of those episodes."""
    seconds: dict[str, list[float]] = {method: [] for method in _CDP_CALLS}
    for script in scripts:
        with closing(Environment(script.task, observe="text")) as env:
            env.reset(seed=script.seed)
            for action in script.actions:
                env.step(action)
                assert env._window
                for method, parameters in _CDP_CALLS.items():
                    with timed(seconds[method]):
                        env._window._tabs.active.send(method, **parameters).result()
    return {method: fmean(times) for method, times in seconds.items()}


def memory_growth(task: str, marks: Sequence[int]) -> list[float]:
    """Megabytes after each of those numbers of episodes, each a new instance with the full observation."""
    sizes, lap = [], len(companies())
    for episode in range(1, max(marks) + 1):
        with closing(Environment(task)) as env:
            env.reset(seed=episode)
            for page in ("/incident", "/knowledge?q=protocol", "/user/new"):
                env.step(f"goto({page!r})")
            # A mean over one round of the companies, so that each mark is measured on the same pages.
            if any(0 <= mark - episode < lap for mark in marks):
                sizes.append(megabytes())
    return [fmean(sizes[start : start + lap]) for start in range(0, len(sizes), lap)]
