import subprocess
import sys
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from browsergym.utils.obs import flatten_axtree_to_str
from hypothesis import settings

from compbench.app.gateway import root_of
from compbench.env.environment import Environment
from compbench.env.episode import Episode
from compbench.oracles import solve
from compbench.oracles.clerk import Clerk
from compbench.work.registry import get_task
from compbench.world.company import companies
from compbench.world.roles import CLERK
from compbench.world.seeding import company_world

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture
def original():
    return company_world(companies()["alderway"])


@pytest.fixture
def world(original):
    with closing(original.copy()) as copy:
        yield copy.acting_as(CLERK)


@pytest.fixture
def seed_in():
    """The first seed on which a task is staged in a company."""
    from compbench.work.splits import company_of

    return lambda task, key: next(seed for seed in range(100) if company_of(get_task(task), seed).key == key)


@pytest.fixture
def episode(seed_in):
    task = "l3.onboard.standard"
    with closing(Episode(get_task(task), seed_in(task, "alderway"))) as episode:
        yield episode


@pytest.fixture
def client(episode):
    """An HTTP client in the episode's session."""
    root = episode.server.url + root_of(episode.key)
    with httpx.Client(base_url=root, follow_redirects=True, trust_env=False) as client:
        yield client


class Play:
    """An episode in the real browser, with a record of all that was done and shown."""

    def __init__(self, task, seed, tamper=lambda observation: observation, **arguments):
        self.env = Environment(task, **{"observe": "text", **arguments})
        self._tamper = tamper
        self.observations = [tamper(self.env.reset(seed=seed)[0])]
        self.instance, self.session = self.env.episode.instance, self.env.episode.session
        self.actions = []

    def step(self, action):
        self.actions.append(action)
        observation, self.reward, self.terminated, self.truncated, self.info = self.env.step(action)
        self.observations.append(self._tamper(observation))
        return self.observations[-1]

    def solve(self):
        solve(self.instance.assignment, self.observations[-1], self.step)
        return self

    def clerk(self):
        return Clerk(self.instance.world.company, self.observations[-1], self.step)

    @property
    def trees(self):
        return [flatten_axtree_to_str(observation["axtree_object"]) for observation in self.observations]


@pytest.fixture
def play():
    plays = []

    def start(task, seed=0, **arguments):
        plays.append(Play(task, seed, **arguments))
        return plays[-1]

    yield start
    for started in plays:
        started.env.close()


@pytest.fixture(scope="session")
def compbench():
    """Runs the installed command."""

    def run(*arguments, **options):
        command = [Path(sys.executable).with_name("compbench"), *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)

    return run
