"""Whose fault it was decides whether an episode is a failure, or is played again."""

import asyncio
import multiprocessing
from pathlib import Path

import pytest
from starlette.responses import JSONResponse

from compbench.agents.usage import Usage
from compbench.env.browser import chromium
from compbench.env.requester import by_cues
from compbench.errors import ContextOverflow
from compbench.runs import runner, workers
from compbench.runs.format import Job, Result, Settings
from compbench.runs.play import record
from compbench.runs.results import scores_by_level
from compbench.runs.resuming import claim
from compbench.task.move import Move

JOB = Job(task="l1.sort.user", seed=0)
LOOK, DONE = "describe({})", 'finish({"outcome": "done"})'
BUSY = JSONResponse({"error": {"message": "Slow down."}}, 429, {"retry-after-ms": "1"})

CRASHES = {
    "raise KeyError('my own bug')": "KeyError: 'my own bug'",
    "raise KeyboardInterrupt": "KeyboardInterrupt",
    "raise TimeoutError('mine')": "TimeoutError: mine",
    "sys.exit(0)": "SystemExit: 0",
    "os._exit(0)": "exited with status 0",
    "os._exit(3)": "exited with status 3",
    "ctypes.string_at(0)": "signal 11",
    "os.kill(os.getpid(), signal.SIGKILL)": "signal 9",
    "os.killpg(0, signal.SIGTERM)": "signal 15",
}


def test_an_agent_that_crashes_in_any_way_fails_once_and_keeps_its_episode(write_agent, run):
    write_agent(f"""
class Agent:
    def get_action(self, obs):
        if not obs["last_action"]:
            return LOOK
        exec({list(CRASHES)}[count("crashes") - 1])
""")
    ran = run("--seeds", f"1-{len(CRASHES)}", "--json")
    for row, cause in zip(ran.rows, CRASHES.values(), strict=True):
        assert (row.status, row.success, row.attempts, row.actions) == ("agent_error", False, 1, (LOOK,))
        assert cause in row.error
        assert cause in ran.said
        assert len(ran.folder.steps(row)) == 2
        assert ran.folder.grading(row).verdict.missing
    assert (ran.status, ran.tally["success"], ran.tally["crashes"]) == (0, 0.0, len(CRASHES))


def test_an_agent_is_shown_the_tools_and_they_are_not_stored_with_each_step(write_agent, run):
    write_agent("""
class Agent:
    def get_action(self, obs):
        return DONE[0], {"think": " ".join(tool["function"]["name"] for tool in obs["tools"])}
""")
    ran = run()
    steps = ran.folder.steps(ran.rows[0])
    assert {"describe", "finish"} <= set(steps[0].reasoning.split())
    assert "parameters" not in "".join(step.model_dump_json() for step in steps)


KILLED = """
class Agent:
    def get_action(self, obs):
        if not obs["last_action"]:
            return LOOK
        if count("tries") <= {times}:
            subprocess.run(["/bin/sh", "-c", f"kill -9 {{{victim}}}"])
            threading.Event().wait()
        return DONE
"""
WORKER = "__import__('psutil').Process().parent().ppid()"


@pytest.mark.parametrize(
    ("victim", "times", "status", "attempts"),
    [
        (WORKER, 1, "finished", 2),
        (WORKER, 3, "error", 3),
        ("os.getpid()", 1, "finished", 2),
        ("os.getpid()", 3, "agent_error", 3),
    ],
    ids=["the worker", "the worker each time", "the agent", "the agent each time"],
)
def test_a_kill_from_outside_is_played_again(write_agent, run, victim, times, status, attempts):
    write_agent(KILLED.format(victim=victim, times=times))
    ran = run()
    assert [(row.status, row.attempts) for row in ran.rows] == [(status, attempts)]
    assert ran.status == (status == "error")


def test_a_worker_that_is_killed_between_episodes_is_replaced(tmp_path):
    manifest = runner.plan("oracle", Settings(mode="tools", observe="text"), [JOB])
    others = set(multiprocessing.active_children())
    with claim(tmp_path, manifest) as (folder, left), workers.local_workers(1) as pool:
        pool.begin("oracle", manifest.settings, JOB).result()
        (worker,) = set(multiprocessing.active_children()) - others
        worker.kill()
        worker.join()
        assert [row.success for row in runner.Run(folder, left, pool)] == [True]


def test_an_agent_that_hangs_fails_and_keeps_its_episode_even_if_it_cannot_be_interrupted(write_agent, run):
    write_agent("""
class Agent:
    def get_action(self, obs):
        if not obs["last_action"]:
            return LOOK
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        ctypes.PyDLL(None).sleep(3600)  # which keeps the interpreter's lock
""")
    ran = run("--timeout", 1, "--json")
    (row,) = ran.rows
    assert (row.status, row.success, row.attempts, row.actions) == ("timeout", False, 1, (LOOK,))
    assert (len(ran.folder.steps(row)), ran.status, ran.tally["crashes"]) == (2, 0, 1)


@pytest.mark.parametrize("method", ["__init__(self)", "get_action(self, obs)"])
def test_an_agent_can_say_that_its_server_failed(write_agent, run, method):
    write_agent(f"""
class Sound:
    def get_action(self, obs):
        return DONE

class Agent(Sound):
    def {method}:
        if count("calls") <= 3:
            import compbench
            raise compbench.ServerError("429 from my server")
        return DONE if "obs" in locals() else None
""")
    broken = run()
    assert [(row.status, row.success, row.attempts) for row in broken.rows] == [("error", None, 3)]
    assert (broken.status, "429 from my server" in broken.said) == (1, True)
    assert "0.0% to 100.0%" in broken.printed
    mended = run()
    assert (mended.status, [row.status for row in mended.rows]) == (0, ["finished"])


def calling(action):
    name, _, arguments = action[:-1].partition("(")
    call = {"id": "1", "type": "function", "function": {"name": name, "arguments": arguments}}
    choice = {"message": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"}
    return JSONResponse({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7}})


def slowly(reply):
    """It takes longer than an agent with `--timeout 1` has."""

    async def respond(*request):
        await asyncio.sleep(1.2)
        await reply(*request)

    return respond


def test_a_perfect_model_behind_a_slow_and_busy_server_gets_its_score_and_all_its_tokens(
    run, model_server, tools
):
    perfect = [calling(move.action) for move in tools(JOB.task).solve().moves]
    named = ("--model", "m", "--base-url", model_server.url, "--timeout", 1, "--json")
    firsts = iter([slowly(perfect[0]), perfect[0], perfect[0]])
    model_server.reply_to = lambda request: (
        BUSY if any(message["role"] == "tool" for message in request["messages"]) else next(firsts)
    )
    broken = run(*named, agent="llm")
    assert [(row.status, row.prompt_tokens) for row in broken.rows] == [("error", 300)]
    assert (broken.status, broken.tally["success"], broken.tally["missing"]) == (1, None, 1)
    assert [attempt.usage.completion_tokens for attempt in broken.folder.discarded()] == [7] * 3

    model_server.reply_to = lambda _: perfect.pop(0)
    calls = len(perfect)
    mended = run(*named, "--model-timeout", 900, agent="llm")
    assert [(row.success, row.prompt_tokens) for row in mended.rows] == [(True, 100 * (3 + calls))]
    assert (mended.status, mended.tally["success"]) == (0, 1.0)
    assert mended.folder.manifest.settings.model.timeout == 900


def test_waiting_for_the_requesters_server_is_not_the_agents_time(write_agent, run, model_server):
    write_agent("""
class Agent:
    def get_action(self, obs):
        return DONE if obs["last_action"] else ('message_requester({"text": "Which?"})', {})
""")
    model_server.replies = [slowly(JSONResponse({"choices": [{"message": {"content": "That one."}}]}))]
    requester = ("--dialogue", "--requester-model", "m", "--requester-url", model_server.url)
    ran = run(*requester, "--timeout", 1, task="l1.create.incident")
    assert ([row.status for row in ran.rows], len(model_server.requests)) == (["finished"], 1)


def test_a_model_that_overflows_in_one_of_two_episodes_scores_a_half(run, model_server, tools):
    first, second = (
        [calling(move.action) for move in tools(JOB.task, seed).solve().moves] for seed in (0, 1)
    )
    overflow = JSONResponse({"error": {"code": "context_length_exceeded"}}, 400)
    model_server.replies = [*first, second[0], overflow]
    ran = run("--model", "m", "--base-url", model_server.url, "--seeds", "0-1", "--json", agent="llm")
    assert [(row.status, row.attempts) for row in ran.rows] == [("finished", 1), ("context_overflow", 1)]
    assert (ran.status, ran.tally["success"]) == (0, 0.5)


def test_a_context_that_overflows_is_a_failure_with_its_verdict_and_tokens():
    def overflows(_, __, act):
        act(Move(LOOK), Usage(prompt_tokens=900, completion_tokens=7, seconds=1))
        raise ContextOverflow("It holds 1,000 tokens.")

    trace = record(overflows, by_cues, Settings(mode="tools"), JOB)
    row = trace.result
    assert (row.status, row.success, row.prompt_tokens, len(trace.steps)) == (
        "context_overflow",
        False,
        900,
        2,
    )
    assert row.error == "It holds 1,000 tokens."


@pytest.mark.parametrize(
    ("action", "limit", "status"), [("send_msg_to_user('DONE')", 9, "finished"), ("noop(0)", 1, "step_limit")]
)
def test_a_browser_that_dies_once_the_episode_is_over_gives_no_second_try(action, limit, status):
    def plays(_, __, act):
        for browser in chromium._running:
            browser.kill()
        act(Move(action))

    row = record(plays, by_cues, Settings(observe="text", max_steps=limit), JOB).result
    assert (row.status, row.success, row.actions) == (status, False, (action,))


def test_a_harness_that_hangs_is_nobodys_fault(write_agent, monkeypatch, capfd):
    write_agent("""
def hang_the_grader(_, __, act):
    from compbench.env import episode
    from compbench.task.move import Move

    episode.grade = lambda *_: threading.Event().wait()
    act(Move(DONE[0]))
""")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(workers, "PATIENCE", 2)
    monkeypatch.setattr(runner, "ATTEMPTS", 1)
    from mine import hang_the_grader

    manifest = runner.plan("oracle", Settings(mode="tools", observe="text", timeout=1), [JOB])
    with claim(Path("out"), manifest) as (folder, left), workers.local_workers(1, hang_the_grader) as pool:
        (row,) = runner.Run(folder, left, pool)
    assert (row.status, row.success) == ("error", None)
    assert "hang_the_grader" in capfd.readouterr().err


def test_an_incomplete_run_has_a_range_and_no_score():
    jobs = [Job(task=JOB.task, seed=seed) for seed in range(5)] + [Job(task="l2.onboard.standard", seed=0)]
    about = {"level": 1, "skill": "", "family": "", "company": ""}
    rows = [
        Result(**dict(jobs[0]), **about, status="finished", success=True, progress=1),
        Result(**dict(jobs[1]), **about, status="agent_error", success=False, progress=0.5),
        Result(**dict(jobs[2]), **about, status="error"),
    ]
    first, second = scores_by_level(jobs, rows)
    assert (first.episodes, first.missing, first.errors, first.crashes) == (5, 3, 1, 1)
    assert (first.success, first.success_at_least, first.success_at_most) == (None, 0.2, 0.8)
    assert (first.progress, first.progress_at_least, first.progress_at_most) == (None, 0.3, 0.9)
    assert (second.level, second.missing, second.success, second.success_at_most) == (2, 1, None, 1)
