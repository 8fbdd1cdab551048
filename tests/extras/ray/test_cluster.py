import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import psutil
import pytest

from compbench.runs.folder import RunFolder

# The agent tells the test where it is, and waits to be let go on. So the test chooses when a blow falls.
AGENT = """
import os, signal, socket, subprocess, threading
from pathlib import Path

class Ends:
    def get_action(self, obs):
        return "send_msg_to_user('DONE')" if obs["last_action"] else "noop(0)", {}

class Calls(Ends):
    def get_action(self, obs):
        if not obs["last_action"]:
            subprocess.Popen(["sleep", "600"], start_new_session=True)
            return "noop(0)", {}
        with socket.create_connection(("127.0.0.1", int(Path("port.txt").read_text()))) as test:
            test.sendall(f"{os.getpid()} {os.environ.get('NODE', 'head')} {Path.cwd()}\\n".encode())
            order = test.makefile().read()
        if order == "exit":
            os._exit(0)
        if order == "hang deaf":
            signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        if order:
            threading.Event().wait()
        return super().get_action(obs)
"""
TASK = ("--task", "l1.sort.user", "--observe", "text")
KEY = "sk-not-a-real-key-0123456789"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Call:
    """An agent that waits in its second step."""

    def __init__(self, server):
        self.line = server.accept()[0]
        pid, self.node, folder = self.line.makefile().readline().split(maxsplit=2)
        self.process, self.folder = psutil.Process(int(pid)), Path(folder.strip())

    def answer(self, order=""):
        with self.line:
            self.line.sendall(order.encode())


@pytest.fixture
def next_call():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        Path("mine.py").write_text(AGENT)
        Path("port.txt").write_text(str(server.getsockname()[1]))
        yield lambda: Call(server)


@contextmanager
def running(cluster, *arguments):
    program = Path(sys.executable).with_name("compbench")
    command = [program, "run", "--agent", "mine:Calls", *TASK, "--ray", cluster.address, "--out", "out"]
    with subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE, process_group=0) as process:
        try:
            yield process
        finally:
            process.kill()


def results(name="out"):
    return sorted(RunFolder.open(Path(name)).results(), key=lambda result: (result.task, result.seed))


def verdicts(name):
    folder = RunFolder.open(Path(name))
    rows = results(name)
    return [(row.model_dump(exclude={"seconds", "attempts"}), folder.grading(row)) for row in rows]


def refusal(finished):
    (line,) = finished.stderr.splitlines()
    assert finished.returncode == 2
    return line


def test_two_nodes_give_the_local_verdicts_although_one_is_killed(compbench, cluster, add_node, next_call):
    second = add_node(NODE="second")
    with running(cluster, "--seeds", "0-2", "--json") as runner:
        calls = {call.node: call for call in (next_call(), next_call())}
        assert set(calls) == {"head", "second"}
        assert Path.cwd() not in {call.folder for call in calls.values()}
        second.kill()
        calls["head"].answer()
        for _ in range(2):
            next_call().answer()
        assert json.loads(runner.communicate(timeout=60)[0])[0]["episodes"] == 3
    assert runner.returncode == 0
    assert sorted(result.attempts for result in results()) == [1, 1, 2]
    compbench("run", "--agent", "mine:Ends", *TASK, "--seeds", "0-2", "--workers", 1, "--out", "local")
    assert verdicts("out") == verdicts("local")


def test_the_oracle_passes_on_two_nodes_as_it_does_here(compbench, cluster, add_node):
    add_node()
    # As in a clone, whose compbench must not hide the installed one.
    Path("compbench").mkdir()
    Path("compbench/__init__.py").write_text("raise ImportError")
    run = ("run", "--agent", "oracle", *TASK, "--task", "l2.onboard.standard", "--task", "l4.payables.4")
    assert compbench(*run, "--ray", cluster.address, "--out", "out").returncode == 0
    shutil.rmtree("compbench")
    compbench(*run, "--workers", 1, "--out", "local")
    assert [result.success for result in results()] == [True] * 3
    assert verdicts("out") == verdicts("local")


def test_hangs_and_exits_are_failures_and_waiting_for_a_cpu_does_not_count(cluster, next_call):
    with running(cluster, "--seeds", "0-3", "--timeout", "2", "--workers", "4") as runner:
        for order in ("hang", "hang deaf", "exit", ""):
            next_call().answer(order)
        assert runner.wait(60) == 0
    folder = RunFolder.open(Path("out"))
    assert [(row.status, row.attempts, folder.episode(row).exists()) for row in folder.results()] == [
        ("timeout", 1, True),
        ("timeout", 1, True),
        ("agent_error", 1, True),
        ("finished", 1, True),
    ]


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_a_run_that_is_stopped_leaves_no_browser_and_no_child_of_the_agent(cluster, next_call, blow):
    with running(cluster, "--seeds", "0-3") as runner:
        call = next_call()
        worker = call.process.parent().parent()
        family = [worker, *worker.children(recursive=True)]
        assert "sleep" in [member.name() for member in family]
        assert any("chrom" in member.name() for member in family)
        os.killpg(runner.pid, blow)
        assert runner.wait(30) == (130 if blow == signal.SIGINT else -blow)
    alive = psutil.wait_procs(family, timeout=20)[1]
    assert [member for member in alive if member.status() != psutil.STATUS_ZOMBIE] == []


@pytest.fixture
def refusing_server():
    class Refuses(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            server.keys.append(self.headers["Authorization"])
            self.send_error(401, explain=KEY)

    with HTTPServer(("127.0.0.1", 0), Refuses) as server:
        server.keys = []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_the_key_is_sent_and_not_stored_and_a_wrong_one_stops_the_run(
    compbench, cluster, ray_home, refusing_server
):
    model = ("--model", "m", "--base-url", f"http://127.0.0.1:{refusing_server.server_port}/v1")
    run = ("run", "--agent", "llm", *model, *TASK, "--ray", cluster.address, "--out", "out")
    finished = compbench(*run, env=os.environ | {"OPENAI_API_KEY": KEY})
    assert finished.returncode == 2
    assert finished.stderr.endswith("Set OPENAI_API_KEY to a valid key.\n")
    assert (refusing_server.keys, results()) == ([f"Bearer {KEY}"], [])
    files = [file for folder in (Path(), ray_home) for file in folder.rglob("*") if file.is_file()]
    assert [file for file in files if KEY.encode() in file.read_bytes()] == []


@pytest.mark.parametrize(
    ("startup", "said"),
    [
        (
            "import os; os.environ['COMPBENCH_BROWSER'] = 'none'",
            "On the node 127.0.0.1: COMPBENCH_BROWSER is",
        ),
        ("import sys; sys.modules['compbench'] = None", "The node 127.0.0.1 cannot run compbench"),
        (
            "import importlib.metadata as m; real = m.version\n"
            "m.version = lambda name: '0.0.1' if name == 'compbench' else real(name)",
            "On the node 127.0.0.1: It has compbench 0.0.1 with",
        ),
    ],
    ids=["no browser", "no compbench", "another version"],
)
def test_an_unfit_node_is_refused_before_any_episode(compbench, cluster, add_node, tmp_path, startup, said):
    Path("sitecustomize.py").write_text(startup)
    add_node(PYTHONPATH=str(tmp_path))
    assert said in refusal(
        compbench("run", "--agent", "oracle", *TASK, "--ray", cluster.address, "--out", "out")
    )
    assert results() == []


@pytest.mark.usefixtures("ray_home")
@pytest.mark.parametrize(
    ("form", "said"), [("{}", "Cannot join a Ray cluster at"), ("ray://{}", "HOST:PORT")]
)
def test_a_wrong_address_gets_one_line(compbench, form, said):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = form.format(f"127.0.0.1:{closed.getsockname()[1]}")
        assert said in refusal(compbench("run", "--agent", "oracle", *TASK, "--ray", address, "--out", "out"))
