import json
import ssl
from contextlib import ExitStack, closing
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory

import httpx
import pytest

from compbench.oracles import solve_with_tools
from compbench.runs.open_run import open_run
from compbench.runs.planned_run import planned_run
from compbench.serve.operator import Operator
from compbench.serve.registry import Limits, Registry
from compbench.serve.server import serving
from compbench.task.instance import stage
from compbench.task.registry import get_task

TOKEN = "the-operator"
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
"""Each client would otherwise load certificates, which plain HTTP does not use."""


class Served:
    """A running server, whose clock moves only when a test moves it."""

    def __init__(self, out=None, plan=None, **limits):
        """A plan is a run's settings and jobs."""
        self.now, self.ended, self._stack = 0.0, SimpleQueue(), ExitStack()
        limits = Limits(**{"max_episodes": 8, "idle_seconds": 100, "sweep_seconds": 0.02, **limits})
        self.out = out or Path(self._stack.enter_context(TemporaryDirectory())) / "run"
        opened = planned_run(self.out, "served", *plan) if plan else open_run(self.out, "served")
        operator = Operator(TOKEN, self._stack.enter_context(opened))
        server = serving(Registry(limits, lambda: self.now, self.ended.put), operator)
        self.url, self.application_url = self._stack.enter_context(server)
        self.operator, self.anyone, self._created = self.client(TOKEN), self.client(), []
        self.operator.event_hooks = {"response": [self._remember]}

    def _remember(self, response):
        if response.status_code == 201:
            self._created.append(json.loads(response.read())["id"])

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        client = httpx.Client(base_url=self.url, headers=headers, trust_env=False, timeout=60, verify=NO_TLS)
        return self._stack.enter_context(client)

    def close(self):
        self._stack.close()

    def forget_everything(self):
        while self._created:
            self.operator.delete(f"/episodes/{self._created.pop()}")
        self.now = 0.0
        while not self.ended.empty():
            self.ended.get()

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
    """Starts a server of the test's own."""
    with ExitStack() as stack:
        yield lambda **limits: stack.enter_context(closing(Served(**limits)))


@pytest.fixture(scope="module")
def shared():
    with closing(Served()) as served:
        yield served


@pytest.fixture
def served(shared):
    yield shared
    shared.forget_everything()


@pytest.fixture
def tool_oracle():
    """Plays an instance from its goal, through a function that takes a call and gives the result's text."""

    def solve(task, seed, goal, call, dialogue=False):
        def step(move):
            return {"result": call(move.action), "last_action_error": ""}

        solve_with_tools(stage(get_task(task), seed, dialogue).assignment, {"goal": goal}, step)

    return solve
