"""Whose fault it was that a command stopped decides whether its episode is played again."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from starlette.responses import JSONResponse

from compbench.env.tools.environment import ToolEnvironment
from compbench.harnesses.command.attempt import CommandAttempt
from compbench.runs.folder import RunFolder
from compbench.runs.format import Command, Job, Loss, Settings
from tests.background import Background

COUNT = "echo >> counts/count; n=$(wc -l < counts/count)"
JOB = Job(task="l1.sort.user", seed=0)


@pytest.fixture
def counting(project):
    """The options with which a command can count its own starts, as `$n`."""
    (project / "counts").mkdir()
    return "--writable", "counts"


def test_a_command_that_stops_early_fails_once_and_keeps_its_episode(run, counting):
    ways = "1) exit 0;; 2) echo Out of ideas >&2; exit 3;; 3) kill -SEGV $$;; 4) ./finish; exit 75;;"
    ran = run(f"./look; {COUNT}; case $n in {ways} esac", *counting, "--seeds", "1-4")
    assert [(row.status, row.attempts) for row in ran.rows] == [("agent_error", 1)] * 3 + [("finished", 1)]
    assert [row.cause for row in ran.rows[:3]] == [
        "The command exited with status 0 before it had ended the episode, and printed nothing.",
        "The command exited with status 3 before it had ended the episode. It last printed: Out of ideas",
        "The command ended on signal 11 (Segmentation fault), and printed nothing.",
    ]
    assert (ran.status, ran.printed("stderr.txt")[1]) == (0, "Out of ideas\n")


def test_after_a_servers_failure_the_episode_is_played_again_and_both_attempts_are_paid_for(run, counting):
    pay = """echo '{"cost": 2}' > $COMPBENCH_USAGE_FILE"""
    ran = run(f"./look; {pay}; {COUNT}; [ $n = 2 ] && exec ./finish; echo Overloaded; exit 75", *counting)
    assert [(row.status, row.attempts, row.steps, row.cost) for row in ran.rows] == [("finished", 2, 2, 4)]
    assert ran.folder.discarded()[0].error.endswith("its server failed. It last printed: Overloaded")


def test_a_server_that_stays_down_leaves_the_run_incomplete(run):
    ran = run("exit 75")
    assert (ran.status, ran.rows[0].status, ran.rows[0].success) == (1, "error", None)


def test_a_command_that_is_killed_every_time_fails(run):
    ran = run("./look; echo Growing; kill -9 $$")
    assert [(row.status, row.attempts, row.steps) for row in ran.rows] == [("agent_error", 3, 1)]
    assert ran.printed() == ["Growing\n"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["no-such-agent"], "no-such-agent"), (["echo Log in; sleep 999", "--timeout", 1], "printed: Log in")],
)
def test_a_command_that_never_acts_is_a_wrong_call_and_is_quoted(run, arguments, cause):
    ran = run(*arguments)
    assert (ran.status, ran.rows) == (2, [])
    assert cause in " ".join(ran.said.split())
    assert cause in ran.folder.discarded()[0].error


def test_the_step_limit_ends_the_episode_and_the_grace_ends_the_command(run):
    ran = run("while :; do ./look; done", "--max-steps", 3, "--grace", 0)
    assert [(row.status, row.steps) for row in ran.rows] == [("step_limit", 3)]


def test_a_wrong_key_for_the_requester_stops_the_run(run, model_server):
    model_server.replies = [JSONResponse({"error": {"message": "Wrong key."}}, 401)]
    requester = ("--dialogue", "--requester-model", "m", "--requester-url", model_server.url)
    ran = run("""./act 'message_requester({"text": "Who?"})'""", *requester, task="l3.onboard.standard")
    assert (ran.status, ran.rows, len(model_server.requests)) == (2, [], 1)
    assert "COMPBENCH_REQUESTER_KEY" in ran.said


def attempt(text, **settings):
    settings = Settings(mode="tools", observe="text", command=Command(text=text), **settings)
    return CommandAttempt((), grace=0)("command", settings, JOB, ())


@pytest.fixture
def in_this_process(project, monkeypatch):
    """The worker's watchdog would end the tests, and takes the place of pytest's own."""
    monkeypatch.setattr("compbench.harnesses.command.attempt.allow", (allowed := []).append)
    return allowed


def test_a_command_has_its_timeout_besides_the_time_that_steps_take(in_this_process, monkeypatch):
    real, skipped, step = time.monotonic, [], ToolEnvironment.step

    def slow(env, action):
        skipped.append(1000)
        return step(env, action)

    monkeypatch.setattr(time, "monotonic", lambda: real() + sum(skipped))
    monkeypatch.setattr(ToolEnvironment, "step", slow)
    monkeypatch.setattr("compbench.harnesses.command.attempt._GLANCE", 0.001)
    assert attempt("./look; ./look; ./finish", timeout=500).result.status == "finished"
    assert (max(in_this_process[:-1]) < 400, in_this_process[-1]) == (True, None)


def test_a_command_that_hangs_runs_out_of_time_and_keeps_its_steps(in_this_process, monkeypatch):
    real = time.monotonic
    (hangs := Path("hangs")).mkdir()
    monkeypatch.setattr(time, "monotonic", lambda: real() + 1000 * (hangs / "now").exists())
    monkeypatch.setattr("compbench.harnesses.command.attempt._GLANCE", 0.001)
    command = Command(text="./look; echo Thinking; touch hangs/now; sleep 9999", writable=("hangs",))
    settings = Settings(mode="tools", observe="text", command=command, timeout=500)
    trace = CommandAttempt((), grace=9999)("command", settings, JOB, ())
    assert (trace.result.status, trace.result.steps, trace.files["stdout.txt"]) == (
        "timeout",
        1,
        b"Thinking\n",
    )


def test_a_fault_of_the_harness_is_no_failure_however_the_command_takes_it(in_this_process, monkeypatch):
    monkeypatch.setattr(ToolEnvironment, "step", lambda *_: 1 / 0)
    loss = attempt("./look; exit 1")
    assert (type(loss), loss.cause, loss.crash) == (Loss, "ZeroDivisionError: division by zero", None)


def test_a_sandbox_that_fails_once_is_no_failure_of_the_commands(in_this_process, monkeypatch):
    from compbench.harnesses.command import sandbox

    real, faults = sandbox._mount, [["--bind", "/no-such-folder", "/mnt"]]
    monkeypatch.setattr(sandbox, "_mount", lambda *place: real(*place) + (faults.pop() if faults else []))
    loss = attempt("./finish")
    assert (type(loss), loss.crash) == (Loss, None)
    assert "The sandbox did not start. It last printed: bwrap" in loss.cause


class Waiting:
    """A run whose command starts a daemon, acts, and then waits until it is told to finish."""

    def __init__(self, *more):
        for pipe in ("ready", "go"):
            os.mkfifo(f"counts/{pipe}")
        waiting = "echo $COMPBENCH_MCP_CONFIG > counts/ready; cat counts/go"
        command = f"(setsid sleep 9999 &); ./look; {waiting}; ./finish"
        usual = ("--task", JOB.task, "--mode", "tools", "--out", "out")
        self.runner = Background("run", "--command", command, *usual, *more)

    def processes(self):
        """All that belong to the episode, once it waits."""
        self.config = Path("counts/ready").read_text().strip()
        return [
            it
            for it in psutil.process_iter(["environ"])
            if self.config in (it.info["environ"] or {}).values()
        ]


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def wait_for(processes):
    while alive := [it for it in processes if not has_ended(it)]:
        psutil.wait_procs(alive, timeout=0.1)


@pytest.mark.parametrize("sandboxed", [True, False])
def test_nothing_outlives_a_runner_that_is_killed(counting, sandboxed):
    with (waiting := Waiting(*counting if sandboxed else ["--no-sandbox"])).runner as runner:
        processes = waiting.processes()
        assert any(os.getsid(it.pid) == it.pid and it.name() != "bwrap" for it in processes[1:])
        runner.stop(signal.SIGKILL)
        wait_for(processes)
    assert not Path(waiting.config).parent.exists()


def test_an_episode_whose_command_is_killed_from_outside_is_played_again(counting):
    with (waiting := Waiting(*counting)).runner as runner:
        first = waiting.processes()
        next(it for it in first if it.name() == "bwrap").kill()
        wait_for(first)
        second = waiting.processes()
        Path("counts/go").write_text("")
        assert runner.wait() == 0
    assert all(map(has_ended, second))
    (row,) = RunFolder.open(Path("out")).results()
    assert (row.status, row.attempts) == ("finished", 2)
