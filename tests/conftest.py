import gc
import json
import re
import signal
from contextlib import ExitStack, closing

import httpx
import pytest
from browsergym.utils.obs import flatten_axtree_to_str
from hypothesis import settings
from PIL import Image
from starlette.requests import Request
from starlette.responses import JSONResponse

from compbench.app.gateway import root_of
from compbench.app.server import Server
from compbench.env.environment import Environment
from compbench.env.episode import ServedEpisode
from compbench.env.pictures import png
from compbench.env.tools.calls import spell_call, split_call
from compbench.env.tools.environment import ToolEnvironment
from compbench.grading.ending import Ending
from compbench.grading.expectation import Expectation, Write
from compbench.grading.grader import grade
from compbench.grading.outcome import Outcome
from compbench.grading.verdict import Grading
from compbench.oracles import solve, solve_with_tools
from compbench.oracles.browser.driver import Driver
from compbench.oracles.browser.input_methods import ByBid
from compbench.oracles.browser.player import BrowserPlayer
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Manifest, Result, Settings, Step, Trace
from compbench.task.move import Move
from compbench.task.registry import get_task
from compbench.world.changes import Change
from compbench.world.company import companies
from compbench.world.dice import Dice
from compbench.world.filler import company_world
from tests import forking, speedups  # noqa: F401
from tests.fleet import fleet  # noqa: F401

# A shell starts background jobs with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")

SLOWEST_FIRST = ["oracles", "tasks", "app", "env", "docs", "study", "judge", "factory", "audit", "runs"]


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    forking.share_server()


def pytest_collection_finish():
    """Collecting garbage among all the modules and tests would take a fifth of the time."""
    gc.freeze()


def pytest_collection_modifyitems(items):
    """Each file goes whole to one process. With the quick ones last, all processes end together."""
    places = {name: place for place, name in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: places.get(item.nodeid.removeprefix("tests/").split("/")[0], len(places)))


@pytest.fixture
def original():
    return company_world(companies()["alderway"])


@pytest.fixture
def world(original):
    with closing(original.copy()) as copy:
        yield copy.for_player()


@pytest.fixture
def seed_in():
    """The first seed on which a task is staged in a company."""
    from compbench.task.splits import company_of

    return lambda task, key: next(seed for seed in range(100) if company_of(get_task(task), seed).key == key)


@pytest.fixture
def episode(seed_in):
    task = "l3.onboard.standard"
    with closing(ServedEpisode(get_task(task), seed_in(task, "alderway"))) as episode:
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
        self.actions, self.moves = [], []

    def step(self, action):
        self.actions.append(action)
        observation, self.reward, self.terminated, self.truncated, self.info = self.env.step(action)
        self.observations.append(self._tamper(observation))
        return self.observations[-1]

    def move(self, move):
        self.moves.append(move)
        return self.step(move.action)

    def solve(self, **manner):
        solve(self.instance.assignment, self.observations[-1], self.move, **manner)
        return self

    def clerk(self, input_method=ByBid):
        by = input_method(BrowserPlayer(self.observations[-1], self.move))
        return Driver(self.instance.world.company, by, 0, Dice())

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


class Calls:
    """An episode in tool mode, with a record of its calls and their results."""

    def __init__(self, task, seed, **arguments):
        self.env = ToolEnvironment(task, **arguments)
        self.observation, _ = self.env.reset(seed=seed)
        self.goal, self.instance = self.observation["goal"], self.env.episode.instance
        self.moves, self.results = [], []

    def move(self, move):
        self.observation, self.reward, self.terminated, *_ = self.env.step(move.action)
        self.moves.append(move)
        self.results.append(json.loads(self.observation["result"]))
        return self.observation

    def call(self, tool, /, **arguments):
        self.move(Move(spell_call(tool, arguments)))
        return self.results[-1]

    def solve(self):
        solve_with_tools(self.instance.assignment, self.observation, self.move)
        return self

    @property
    def questions(self):
        return [move for move in self.moves if move.action.startswith("message_requester")]

    def unseen_words(self):
        """Those of a call that nothing had shown. Bare numbers, dates and times may be worked out."""
        seen, unseen = self.goal + json.dumps(self.env.tools), []
        for move, result in zip(self.moves, self.results, strict=True):
            name, said = split_call(move.action)
            if said.get("outcome") == "infeasible":
                said = re.sub(r": [^:]*$", "", said["text"])
            words = set(re.findall(r"\w*[^\W\d]\w*", str(said))) - {"True", "False"}
            unseen += [word for word in words if word not in seen and name != "message_requester"]
            seen += str(result)
        return unseen


@pytest.fixture
def tools():
    with ExitStack() as stack:

        def start(task, seed=0, **arguments):
            stack.callback((calls := Calls(task, seed, **arguments)).env.close)
            return calls

        yield start


class ScriptedModel:
    """A model's server that gives its replies in turn, and then the last one for ever.

    A reply is a text, a text with its finish reason, or an ASGI response.
    """

    def __init__(self):
        self.replies, self.requests, self.keys = [], [], set()
        self.latest = None  # the whole HTTP request

    def reply_to(self, request):
        return self.replies[min(len(self.requests), len(self.replies)) - 1]

    async def __call__(self, scope, receive, send):
        self.latest = request = Request(scope, receive)
        self.requests.append(await request.json())
        self.keys.add(request.headers["authorization"])
        reply = self.reply_to(self.requests[-1])
        if not callable(reply):
            text, finish = (reply, "stop") if isinstance(reply, str) else reply
            choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
            usage = {"prompt_tokens": 100, "completion_tokens": 7}
            reply = JSONResponse({"choices": [choice], "usage": usage})
        await reply(scope, receive, send)


@pytest.fixture
def model_server():
    scripted = ScriptedModel()
    with closing(Server(scripted)) as running:
        scripted.url = f"{running.url}/v1"
        yield scripted


@pytest.fixture(scope="session")
def compbench():
    """Runs the command, in a process that is forked ready. `forking.run_installed` starts a new one."""
    return forking.run_forked


@pytest.fixture
def new_run(tmp_path):
    """Makes an empty run folder that plans three episodes."""

    def create(name="run", benchmark_version=1):
        jobs = [Job(task="l2.triage.small", seed=seed) for seed in range(3)]
        about = {"agent": "agents:Clerk", "settings": Settings(), "started": "", "versions": {"python": "3"}}
        manifest = Manifest(benchmark_version=benchmark_version, jobs=jobs, **about)
        return RunFolder.create(tmp_path / name, manifest)

    return create


@pytest.fixture
def trace():
    """Makes up an episode of three actions. If it fails, it has a missing, a wrong and an extra change."""

    def closing_of(id, state="Closed"):
        sides = {"before": {"state": "New"}, "after": {"state": state}}
        return Change(table="incident", id=id, deed="update", name=f"INC{id}", **sides)

    def make(passes=False, observe="full", **row):
        asked = {"table": "incident", "deed": "update", "values": {"state": "Closed"}}
        expectation = Expectation(requirements=[Write(id=id, name=f"INC{id}", **asked) for id in (1, 2)])
        changes = [closing_of(1), closing_of(2)] if passes else [closing_of(1, "On hold"), closing_of(3)]
        outcome = Outcome(
            changes=changes, page="/", visited=[], impersonated=None, lists={}, ending=Ending(kind="done")
        )
        verdict = grade(expectation, outcome)
        script = [
            {"action": "click('7')", "reasoning": "Open the list."},
            {"action": "send_msg_to_user('Which?')", "last_action_error": "The link is hidden."},
            {"action": "send_msg_to_user('DONE')", "reply": "Both of them."},
            {},
        ]
        steps = [
            Step(
                url=f"http://company/{number}",
                tree=None if observe == "screenshot" else f"[70] main\n\t[7] link 'Page {number}'",
                screenshot=None if observe == "text" else f"{number:03}.png",
                **{"last_action_error": "", "reply": "", **said},
            )
            for number, said in enumerate(script)
        ]
        # Each picture has a width of its own, by which a test can tell them apart.
        pictures = {
            step.screenshot: png(Image.new("RGB", (160 + number, 90)))
            for number, step in enumerate(steps)
            if step.screenshot
        }
        about = {"task": "l2.triage.small", "seed": 0, "level": 2, "skill": "planning", "family": "triage"}
        scores = {
            "success": verdict.success,
            "progress": verdict.progress,
            "side_effects": len(verdict.extra),
        }
        result = Result(**{**about, **scores, "company": "alderway", "status": "finished", "steps": 3, **row})
        grading = Grading(
            goal="Close INC1 and INC2.", expectation=expectation, outcome=outcome, verdict=verdict
        )
        return Trace(result, grading, steps, pictures)

    return make
