from contextlib import ExitStack
from queue import SimpleQueue

import httpx
import pytest

from compbench.oracles import solve_with_tools
from compbench.serve.roster import Limits
from compbench.serve.service import serving
from compbench.task.instance import stage
from compbench.task.registry import get_task

TOKEN = "the-operator"


class Served:
    """A running server, whose clock moves only when a test moves it."""

    def __init__(self, stack, limits):
        self.now, self.ended, self._stack = 0.0, SimpleQueue(), stack
        self.service = stack.enter_context(serving(TOKEN, limits, self.ended.put, clock=lambda: self.now))
        self.operator, self.anyone = self.client(TOKEN), self.client()

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        client = httpx.Client(base_url=self.service.url, headers=headers, trust_env=False, timeout=60)
        return self._stack.enter_context(client)

    def stop(self):
        self._stack.close()

    def create(self, **wanted):
        return self.operator.post("/episodes", json={"task": "l1.knowledge.fact", "seed": 0, **wanted})

    def start(self, **wanted):
        """A new episode's state, and a client that has its token."""
        state = self.create(**wanted).raise_for_status().json()
        return state, self.client(state["token"])

    def read(self, state):
        return self.operator.get(f"/episodes/{state['id']}").raise_for_status().json()


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda **limits: Served(stack, Limits(**{"max_episodes": 8, "idle_seconds": 100, **limits}))


@pytest.fixture
def served(serve):
    return serve()


@pytest.fixture
def tool_oracle():
    """Plays an instance from its goal, through a function that takes a call and gives the result's text."""

    def solve(task, seed, goal, call, dialogue=False):
        def step(move):
            return {"result": call(move.action), "last_action_error": ""}

        solve_with_tools(stage(get_task(task), seed, dialogue).assignment, {"goal": goal}, step)

    return solve
