"""compbench's tasks for a stock `BrowserEnv`, which has none of the guards of compbench's environment."""

import time
import traceback
from functools import cache
from typing import Any, ClassVar

from browsergym.core import observation
from browsergym.core.action.utils import get_elem_by_bid
from browsergym.core.env import BrowserEnv
from browsergym.core.task import AbstractBrowserTask
from playwright.sync_api import Frame, Page

from compbench.env.actions import Action, parse
from compbench.env.episode import ServedEpisode
from compbench.grading.ending import read_ending
from compbench.task.move import Move
from compbench.task.registry import get_task
from compbench.task.splits import TRAIN_SEEDS
from compbench.task.task import Task
from compbench.world.installed import part

Messages = list[Any]


def settle(frame: Frame) -> None:
    """Wait until a frame and those inside it have loaded, and none is fetching suggestions."""
    # Unlike a script, a locator outlasts a navigation that is under way.
    frame.locator("html:not([data-busy])").wait_for(state="attached")
    frame.wait_for_load_state()
    for inner in frame.child_frames:
        if not inner.is_detached():
            settle(inner)


def _let_the_task_end_the_episode() -> None:
    """A stock environment stops at any report, even one that has drawn a question and has no verdict yet.

    A task is handed only the page and the messages, so the environment is looked for among the callers.
    """
    for caller, _ in traceback.walk_stack(None):
        if isinstance(env := caller.f_locals.get("self"), BrowserEnv):
            env.terminate_on_infeasible = False


class StockTask(AbstractBrowserTask):
    task: ClassVar[Task]

    @classmethod
    def get_task_id(cls) -> str:
        return f"compbench.{cls.task.id}"

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(seed)  # type: ignore[arg-type]
        seed = self.task.only_seed if seed is None else seed
        self.seed = int(self.random.randint(TRAIN_SEEDS.start, TRAIN_SEEDS[-1])) if seed is None else seed
        self.slow_mo = 0
        self._read = 0

    def setup(self, page: Page) -> tuple[str, dict[str, Any]]:
        self.episode = ServedEpisode(self.task, self.seed)
        self._in_front = page
        page.goto(self.episode.url)
        return self.episode.instance.goal, {}

    def validate(self, page: Page, chat_messages: Messages) -> tuple[float, bool, str, dict[str, Any]]:
        if self.episode.grading:
            return 0.0, True, "", self.episode.task_info()
        if page is not self._in_front:  # Playwright tells no tab that it has come back
            self._in_front = page
            for frame in page.frames:
                frame.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
            settle(page.main_frame)
        self.episode.raise_fault()
        # The first message is BrowserGym's greeting.
        unread, self._read, reply = chat_messages[max(self._read, 1) :], len(chat_messages), ""
        for message in unread:
            if message["role"] in ("assistant", "infeasible"):
                reply = self.episode.hear(message["role"], message["message"])
                if grading := self.episode.grading:
                    return float(grading.verdict.success), True, "", self.episode.task_info()
                if message["role"] == "infeasible":
                    _let_the_task_end_the_episode()
        return 0.0, False, reply, {}

    def cheat(self, page: Page, chat_messages: Messages) -> None:
        """Let the oracle play on the page. It reads the accessibility tree, as it does anywhere."""
        instance = self.episode.instance

        def look() -> dict[str, Any]:
            settle(page.main_frame)
            observation._pre_extract(page)
            tree = observation.extract_merged_axtree(page)
            observation._post_extract(page)
            seen = {"goal": instance.goal, "axtree_object": tree, "chat_messages": chat_messages}
            return seen | {"last_action_error": ""}

        def post(role: str, message: str) -> None:
            chat_messages.append({"role": role, "timestamp": time.time(), "message": message})

        def step(move: Move) -> dict[str, Any]:
            # BrowserGym's own actions give up after half a second, which a busy machine can exceed.
            match parse(move.action):
                case Action("click", {"bid": bid}):
                    get_elem_by_bid(page, bid).click()
                case Action("fill", {"bid": bid, "value": value}):
                    get_elem_by_bid(page, bid).fill(value)
                case Action("select_option", {"bid": bid, "options": options}):
                    get_elem_by_bid(page, bid).select_option(options)
                case Action("report_infeasible", {"reason": reason}):
                    post("infeasible", reason)
                case Action(_, arguments):
                    post("assistant", message := arguments["text"])
                    if not read_ending(message):
                        post("user", self.episode.ask(message))
                        self._read = len(chat_messages)
            return look()

        part("oracle")(instance.assignment, look(), step)

    def teardown(self) -> None:
        if hasattr(self, "episode"):
            self.episode.close()


@cache
def task_class(id: str) -> type[StockTask]:
    """The task as an `AbstractBrowserTask`."""
    return type(f"StockTask[{id}]", (StockTask,), {"task": get_task(id)})
