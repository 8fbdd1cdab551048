"""What an agent in Python may do: take arguments, be async, give several actions, report usage, be closed."""

import gzip
import json
import os
from pathlib import Path

import pytest

from compbench.agents import custom
from compbench.agents.arguments import read_arguments
from compbench.agents.reported import usage_in
from compbench.errors import ServerError, UsageError
from compbench.runs.format import Job, Settings
from compbench.runs.play import play

LOOK, DONE = "describe({})", 'finish({"outcome": "done"})'
KEY = "sk-not-to-be-stored"
JOB, SHIFT = Job(task="l1.sort.user", seed=0), Job(task="l4.payables.4", seed=0)


@pytest.fixture
def played(write_agent, monkeypatch, tmp_path):
    """One episode, in this process, with the agent that was last written."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(custom, "_loaded", loaded := {})
    yield lambda job=JOB, **settings: play(
        "mine:Agent", Settings(**{"mode": "tools", "observe": "text", **settings}), job
    )
    for process in loaded.values():
        process.close()


def test_a_value_is_json_if_it_can_be_and_otherwise_text():
    given = ["n=3", "on=true", "name=gpt=5", 'text="3"', 'stop=["a", null]', "empty=", "version=3.10.1"]
    read = {"n": 3, "on": True, "name": "gpt=5", "text": "3", "stop": ["a", None], "empty": ""}
    assert read_arguments(given) == read | {"version": "3.10.1"}
    harmless = ["max_tokens=100000000", "api_key=EMPTY", "eos_token=<|endoftext|>", "token=env:MY_TOKEN"]
    assert len(read_arguments([*harmless, "sort_key=created_at", "url=http://127.0.0.1:80/v1?a=b"])) == 6


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ([KEY], "NAME=VALUE"),
        (["top-p=1"], "NAME=VALUE"),
        (["n=1", "n=2"], "n is given twice"),
        (["n=[1e999]"], "finite"),
        (["name=\udcff"], "UTF-8"),
        (["openai_api_key=sk-some-other"], "openai_api_key=env:VARIABLE"),
        (['client={"headers": {"Authorization": "Bearer sk-some-other"}}'], "hold a key"),
        (["url=https://me:sk-some-other@example.test/v1"], "hold a key"),
        ([f"anything={KEY}"], "hold a key"),
    ],
)
def test_a_wrong_argument_or_a_key_is_refused_and_not_quoted(monkeypatch, given, words):
    monkeypatch.setenv("MY_KEY", KEY)
    with pytest.raises(UsageError, match=words) as refusal:
        read_arguments(given)
    assert "sk-" not in str(refusal.value)


WITH_ARGUMENTS = """
class Agent:
    def __init__(self, seen, api_key=""):
        seen.append(len(api_key))
        self.seen, self.key = seen, api_key

    def get_action(self, obs):
        if obs["last_action"]:
            raise PermissionError(f"{self.key} is wrong")
        return f'describe({{"table": "{self.key}"}})', {"think": f"{self.seen} {self.key}"}
"""


def test_a_key_that_the_agent_reads_for_itself_is_not_stored(write_agent, played, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    write_agent("""
import os

class Agent:
    def get_action(self, obs):
        raise PermissionError(f"{os.environ['GEMINI_API_KEY']} is wrong")
""")
    assert played().result.cause == "PermissionError: <GEMINI_API_KEY> is wrong"


def test_each_agent_gets_the_arguments_a_key_is_not_stored_and_a_resumed_run_must_match(
    write_agent, run, monkeypatch
):
    monkeypatch.setenv("MINE", KEY)
    write_agent(WITH_ARGUMENTS)
    key = ("--agent-arg", "api_key=env:MINE", "--seeds", "0-1")
    ran = run("--agent-arg", "seen=[1]", *key)
    assert [ran.folder.steps(row)[0].reasoning for row in ran.rows] == [f"[1, {len(KEY)}] <MINE>"] * 2
    assert ran.folder.manifest.settings.agent_arguments == {"seen": [1], "api_key": "env:MINE"}
    files = [file for file in Path("out").rglob("*") if file.is_file()]
    stored = b"".join((gzip.decompress if it.suffix == ".gz" else bytes)(it.read_bytes()) for it in files)
    assert ("<MINE> is wrong" in ran.said, KEY in stored.decode() + ran.said) == (True, False)
    assert "2 of 2 episodes are there" in run(*key, "--agent-arg", "seen=[ 1 ]").said
    other = run("--agent-arg", "seen=[2]", *key)
    assert (other.status, "holds a run with agent_arguments" in other.said) == (2, True)


@pytest.mark.parametrize(
    ("agent", "given", "words"),
    [
        ("mine:Agent", ["sen=[]"], "argument 'sen'; it takes seen, api_key"),
        ("mine:Agent", [], "missing a required argument: 'seen'"),
        ("mine:Agent", ["seen=[]", "api_key=env:NOT_THERE"], "NOT_THERE, which is not set"),
        ("oracle", ["seen=[]"], "--agent-arg is for"),
    ],
)
def test_arguments_that_do_not_fit_are_refused_before_the_run(write_agent, compbench, agent, given, words):
    write_agent(WITH_ARGUMENTS)
    arguments = [word for each in given for word in ("--agent-arg", each)]
    refused = compbench("run", "--agent", agent, *arguments, "--task", JOB.task, "--out", "out")
    assert (refused.returncode, words in refused.stderr, Path("out").exists()) == (2, True, False)


def test_an_async_agent_has_one_loop_and_one_task_for_its_clients_and_sessions(write_agent, played):
    write_agent("""
import asyncio, contextlib
import anyio

loops = set()

class Clerk:
    async def obs_preprocessor(self, obs):
        return obs["last_action"]

    async def get_action(self, last_action):
        loops.add(asyncio.get_running_loop())
        await asyncio.sleep(0)
        return DONE if last_action else (LOOK[0], {"think": len(loops)})

    async def close(self):
        await self.session.aclose()  # anyio refuses this in any task but the one that entered
        count("closed")

async def Agent():
    loops.add(asyncio.get_running_loop())
    clerk = Clerk()
    clerk.session = contextlib.AsyncExitStack()
    await clerk.session.enter_async_context(anyio.create_task_group())
    return clerk
""")
    for trace in (played(), played()):
        assert (trace.result.actions, trace.steps[0].reasoning) == ((LOOK, DONE), "1")
    assert Path("closed").read_text() == "xx"


def test_an_async_agent_is_made_in_its_loop_and_its_tasks_go_on_between_steps(write_agent, played):
    write_agent("""
import asyncio

class Agent:
    def __init__(self):
        self.reader = os.open("pipe", os.O_RDWR)
        asyncio.get_running_loop().add_reader(self.reader, self.answer)

    def answer(self):
        Path("back").write_bytes(os.read(self.reader, 4))

    async def get_action(self, obs):
        return LOOK
""")
    os.mkfifo("pipe")
    os.mkfifo("back")

    def step(move, usage):
        Path("pipe").write_text("ping")
        raise StopIteration(Path("back").read_text())

    with pytest.raises(StopIteration, match="ping"):
        custom.play("mine:Agent", None, {}, None, {}, step)


def test_a_plain_agent_may_run_loops_of_its_own(write_agent, played):
    write_agent("""
import asyncio

class Clerk:
    def get_action(self, obs):
        return asyncio.run(asyncio.sleep(0, DONE))

async def Agent():
    return Clerk()
""")
    assert played().result.status == "finished"


def test_each_action_of_a_list_is_a_step_until_one_fails_or_the_episode_ends(write_agent, played):
    write_agent("""
import json

class Agent:
    def get_action(self, obs):
        if obs["last_actions"]:
            return (DONE[0], LOOK[0]), {"think": json.dumps(obs["last_actions"])}
        return [LOOK[0], "nonsense({})", DONE[0]], {"think": "Three.", "prompt_tokens": 9}
""")
    trace = played()
    assert (trace.result.actions, trace.result.prompt_tokens) == ((LOOK, "nonsense({})", DONE), 9)
    first, second, third, _ = trace.steps
    assert (first.reasoning, second.reasoning, second.usage) == ("Three.", "", None)
    assert json.loads(third.reasoning) == [
        {"action": LOOK, "error": "", "result": second.result},
        {"action": "nonsense({})", "error": third.last_action_error, "result": third.result},
    ]
    limited = played(max_steps=1).result
    assert (limited.status, limited.actions) == ("step_limit", (LOOK,))


@pytest.mark.parametrize("returned", ["[], {}", "[LOOK[0], None], {}", "[LOOK[0], DONE[0]]", "DONE[0]"])
def test_what_is_no_action_with_its_info_is_a_crash_that_says_so(write_agent, played, returned):
    write_agent(f"class Agent:\n    def get_action(self, obs):\n        return {returned}")
    result = played().result
    assert (result.status, result.steps, "get_action returned" in result.cause) == ("agent_error", 0, True)


def test_a_string_has_several_actions_only_if_the_agents_action_set_says_so(write_agent, played):
    write_agent("""
from browsergym.core.action.highlevel import HighLevelActionSet

class Agent:
    def __init__(self, several):
        self.action_set = HighLevelActionSet(multiaction=several)
        self.actions = ['noop( 0 )', 'noop(0) and', 'noop(0) # a\\n  send_msg_to_user(text="a()\\\\nb()")']

    def get_action(self, obs):
        return self.actions.pop(0), {}
""")
    several, one = (played(mode="browser", agent_arguments={"several": it}) for it in (True, False))
    assert several.result.actions == (
        "noop( 0 )",
        "noop(0) and",
        "noop(0)",
        r"send_msg_to_user(text='a()\nb()')",
    )
    assert (one.result.steps, "exactly one action" in one.steps[-1].last_action_error) == (3, True)


def test_an_async_agent_works_a_shift_in_lists_of_actions_as_the_oracle_does(write_agent, played):
    write_agent("""
import numpy
from browsergym.experiments.agent import AgentInfo

class Agent:
    def __init__(self, actions):
        self.lists = (actions[at : at + 5] for at in range(0, len(actions), 5))

    async def get_action(self, obs):
        stats = {"input_tokens": numpy.int64(100), "output_tokens": 7.0, "cost": 0.25, "n_retry": "none"}
        return next(self.lists), AgentInfo(stats=stats)
""")
    oracle = play("oracle", Settings(mode="tools", observe="text"), SHIFT)
    mine = played(SHIFT, agent_arguments={"actions": list(oracle.result.actions)})
    assert (mine.result.actions, mine.grading) == (oracle.result.actions, oracle.grading)
    calls, row = -(-oracle.result.steps // 5), mine.result
    assert (row.prompt_tokens, row.completion_tokens, row.cost) == (100 * calls, 7 * calls, calls / 4)


REPORTS = {
    "ours": (
        {
            "prompt_tokens": 90,
            "completion_tokens": 7,
            "cached_tokens": 60,
            "cache_write_tokens": 5,
            "cost": 0,
        },
        (90, 7, 60, 5, 0),
    ),
    "Anthropic's": (
        {"input_tokens": 25, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 5},
        (90, None, 60, 5, None),
    ),
    "LiteLLM's": ({"prompt_tokens": 90, "cache_read_input_tokens": 60}, (90, None, 60, None, None)),
    "AgentLab's": ({"cost": 2, "effective_cost": 1}, (None, None, None, None, 1)),
    "AgentLab's, with no price for the cache": (
        {"cost": 2, "effective_cost": 0},
        (None, None, None, None, 2),
    ),
}


@pytest.mark.parametrize(("reported", "figures"), REPORTS.values(), ids=REPORTS)
def test_usage_is_read_under_the_names_that_agents_use(reported, figures):
    it = usage_in({name: str(value) for name, value in reported.items()}, seconds=1)
    assert (
        it.prompt_tokens,
        it.completion_tokens,
        it.cached_tokens,
        it.cache_write_tokens,
        it.cost,
    ) == figures


def test_a_figure_that_cannot_be_right_is_unknown_and_fails_no_episode(write_agent, run):
    write_agent("""
ODD = [{"cost": float("nan")}, {"cost": -1}, {"cost": "free"}, {"output_tokens": 1.5}, {"cached_tokens": 10}]

class Agent:
    def get_action(self, obs):
        stats = {"input_tokens": 9, "output_tokens": 2, "cost": 1} | ODD[count("calls") - 1]
        return DONE[0], {"stats": stats}
""")
    ran = run("--seeds", "0-4")
    figures = [(row.status, row.cost, row.completion_tokens, row.cached_tokens) for row in ran.rows]
    assert figures == [
        *[("finished", None, 2, None)] * 3,
        ("finished", 1, None, None),
        ("finished", 1, 2, None),
    ]
    assert (ran.said.count("report of cost is stored as unknown"), ran.said.count("unknown")) == (1, 3)


CLOSED = """
import asyncio

class Agent:
    def __init__(self, acting="", closing=""):
        self.acting, self.closing = acting, closing

    def get_action(self, obs):
        return eval(self.acting) if obs["last_action"] else LOOK

    def close(self):
        count("closed")
        exec(self.closing)

async def hang():
    try:
        await asyncio.Event().wait()
    finally:
        count("closed")

def fail():
    import compbench
    raise compbench.ServerError("429")
"""


@pytest.mark.parametrize(
    ("acting", "settings", "status", "closed"),
    [
        ("DONE", {}, "finished", "x"),
        ("LOOK", {"max_steps": 2}, "step_limit", "x"),
        ("1 / 0", {}, "agent_error", "x"),
        ("threading.Event().wait()", {"timeout": 1}, "timeout", "x"),
        ("hang()", {"timeout": 1}, "timeout", "xx"),
    ],
)
def test_an_agent_is_closed_once_however_its_episode_ends(
    write_agent, played, monkeypatch, acting, settings, status, closed
):
    monkeypatch.setattr(custom, "UNWINDING_SECONDS", 60)
    write_agent(CLOSED)
    assert played(agent_arguments={"acting": acting}, **settings).result.status == status
    assert Path("closed").read_text() == closed
    assert custom._loaded["mine:Agent"].is_alive == (status != "timeout")


def test_an_agent_is_closed_when_its_server_fails(write_agent, played):
    write_agent(CLOSED)
    with pytest.raises(ServerError):
        played(agent_arguments={"acting": "fail()"})
    assert Path("closed").read_text() == "x"


@pytest.mark.parametrize(
    ("closing", "said"),
    [
        ("1 / 0", "failed (ZeroDivisionError"),
        ("fail()", "failed (429)"),
        ("os._exit(3)", "exited with status 3"),
        ("subprocess.run(['/bin/sh', '-c', f'kill -9 {os.getpid()}'])", "signal 9"),
        ("threading.Event().wait()", "was stopped after"),
    ],
)
def test_whatever_close_does_the_score_stands_and_the_next_episode_is_played(
    write_agent, played, monkeypatch, capsys, tools, closing, said
):
    if "wait" in closing:
        monkeypatch.setattr(custom, "CLOSING_SECONDS", 0.1)
        monkeypatch.setattr(custom, "UNWINDING_SECONDS", 0.1)
    write_agent(CLOSED)
    acting = f"{[move.action for move in tools(JOB.task).solve().moves]}, {{}}"
    result = played(agent_arguments={"acting": acting, "closing": closing}).result
    assert (result.status, result.success, result.error) == ("finished", True, None)
    assert said in capsys.readouterr().err
    assert played(agent_arguments={"acting": acting}).result.success
