import io
import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from pathlib import Path

import httpx
import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from compbench.cli import main
from compbench.env import episode
from compbench.env.tools.calls import spell_call, split_call
from compbench.env.tools.environment import ToolEnvironment
from compbench.serve.episode import RemoteEpisode
from compbench.serve.mcp import mcp_server, over_http
from compbench.serve.schemas import NewEpisode
from compbench.task.version import BENCHMARK_VERSION
from tests.serve.command import started

COMMAND = str(Path(sys.executable).with_name("compbench"))
FACT, ONBOARD, SEED = "l1.knowledge.fact", "l3.onboard.standard", 987654321
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
TOKEN = "the-client"
CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "describe"}}


@asynccontextmanager
async def with_token(url, token=TOKEN):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60) as http,
        streamable_http_client(url, http_client=http) as streams,
    ):
        yield streams


def status_of_a_call(url, headers):
    accepting = {"Accept": "application/json, text/event-stream"}
    return httpx.post(url, json=CALL, headers=accepting | headers, trust_env=False).status_code


@contextmanager
def connected(server, **options):
    """The official client, and a function that runs one of its methods."""
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):
        yield client, portal.call


@pytest.fixture
def host():
    with ExitStack() as stack:

        def start(task=FACT, **terms):
            wanted = NewEpisode(task=task, seed=0, mode="tools", **terms)
            remote = stack.enter_context(closing(RemoteEpisode(wanted, "", time.monotonic, lambda _: None)))
            return remote, stack.enter_context(over_http(mcp_server(remote), TOKEN, "127.0.0.1", 0))

        yield start


@pytest.fixture
def command(monkeypatch):
    """Runs `compbench mcp` in this process, and gives its exit code."""
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(arguments):
        monkeypatch.setattr(sys, "argv", ["compbench", "mcp", *arguments.split()])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code

    return run


@pytest.fixture
def solve(tool_oracle):
    def solve(server, dialogue):
        with connected(server) as (client, run):
            told = [client.instructions]

            def call(action):
                result = run(client.call_tool, *split_call(action))
                assert not result.is_error
                told.append(result.model_dump_json())
                return result.content[0].text

            tool_oracle(ONBOARD, SEED, client.instructions, call, dialogue)
        assert [secret for secret in (ONBOARD, str(SEED), "success", "verdict") if secret in str(told)] == []

    return solve


def test_the_official_client_completes_an_episode_over_stdio(solve, tmp_path):
    out, said = tmp_path / "verdicts.jsonl", tmp_path / "stderr"
    out.write_text("an earlier line\n")
    arguments = ["mcp", ONBOARD, "--seed", str(SEED), "--dialogue", "--out", str(out)]
    with said.open("w") as stderr:
        solve(stdio_client(StdioServerParameters(command=COMMAND, args=arguments), stderr), dialogue=True)
    _, line = out.read_text().splitlines()
    row = json.loads(line)
    assert (row["status"], row["seed"], row["dialogue"], row["verdict"]["success"]) == (
        "finished",
        SEED,
        True,
        True,
    )
    assert said.read_text().startswith(f"{ONBOARD} seed {SEED}: finished at step {row['steps']}.\nPassed")


@pytest.mark.parametrize("chosen", ["", TOKEN])
def test_the_official_client_completes_an_episode_over_http_on_loopback(solve, chosen):
    arguments = ["mcp", ONBOARD, "--seed", SEED, "--port", 0]
    with started(*arguments, COMPBENCH_MCP_TOKEN=chosen) as (server, out, err):
        url, printed = (out.readline().split()[-1] for _ in range(2))
        assert url.startswith("http://127.0.0.1:")
        assert status_of_a_call(url, {}) == 401
        assert printed != chosen
        solve(with_token(url, chosen or printed), dialogue=False)
        os.kill(server.pid, signal.SIGINT)
        server.join(30)
        assert server.exitcode == 0
        assert err.read().count("\nPassed") == 1


def test_a_signal_grades_the_episode_though_standard_input_is_open():
    with subprocess.Popen([COMMAND, "mcp", FACT], **PIPES) as server:
        try:
            print('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=server.stdin, flush=True)
            assert json.loads(server.stdout.readline())["id"] == 1
            server.terminate()
            assert (server.wait(30), server.stdout.read()) == (0, "")
            assert "abandoned at step 0.\nNot passed" in server.stderr.read()
        finally:
            server.kill()


def test_a_client_that_leaves_fails_unless_the_harness_does(command, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    assert command(f"{FACT} --out {tmp_path}/out") == 0
    assert "Missing\n  - The answer is missing" in capsys.readouterr().err
    monkeypatch.setattr(episode, "grade", lambda *_: {}["the answer"])
    assert command(f"{FACT} --out {tmp_path}/out") == 1
    assert "no score. KeyError" in capsys.readouterr().err
    left, faulty = map(json.loads, (tmp_path / "out").read_text().splitlines())
    assert (left["status"], left["verdict"]["success"]) == ("abandoned", False)
    assert (faulty["status"], faulty["verdict"]) == ("error", None)
    assert faulty["benchmark_version"] == BENCHMARK_VERSION
    assert " ".join(faulty) == "task seed dialogue max_steps status steps verdict error benchmark_version"


@pytest.mark.parametrize("protocol", ["legacy", "auto"])
def test_the_goal_the_tools_and_their_errors_are_the_environments_own(host, protocol):
    with (
        closing(ToolEnvironment(FACT)) as env,
        connected(with_token(host()[1]), mode=protocol) as (client, run),
    ):
        (prompt,) = run(client.list_prompts).prompts
        (message,) = run(client.get_prompt, prompt.name).messages
        assert client.instructions == message.content.text == env.reset(seed=0)[0]["goal"]
        with pytest.raises(MCPError, match="The only prompt"):
            run(client.get_prompt, "hint")
        assert [
            {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
            for tool in run(client.list_tools).tools
        ] == [declaration["function"] for declaration in env.tools]
        for name, arguments in [
            ("query", {}),
            ("finish", {"outcome": 3}),
            ("click", {}),
            ("describe", {"x": 1}),
        ]:
            result = run(client.call_tool, name, arguments)
            assert result.is_error
            assert result.content[0].text == env.step(spell_call(name, arguments))[0]["result"]


def test_the_tools_are_those_of_the_tasks_domains(host, fleet):
    with connected(with_token(host(fleet)[1])) as (client, run):
        names = {tool.name for tool in run(client.list_tools).tools}
    assert names & {"book_service", "order"} == {"book_service"}


def test_concurrent_calls_take_turns_up_to_the_step_limit(host):
    remote, url = host(max_steps=6)
    with connected(with_token(url)) as (client, run), ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: run(client.call_tool, "describe"), range(8)))
    texts = [result.content[0].text for result in results]
    assert texts.count('{"status": "step_limit"}') == 1
    assert [text for text, result in zip(texts, results, strict=True) if result.is_error] == [
        '{"error": "The episode is over (step_limit)."}'
    ] * 2
    assert remote.state.steps == 6


def test_a_fault_of_the_harness_is_no_tool_result_and_no_score(host, monkeypatch):
    monkeypatch.setattr(episode, "grade", lambda *_: {}["the answer"])
    remote, url = host()
    with (
        connected(with_token(url)) as (client, run),
        pytest.raises(MCPError, match="no fault of yours") as raised,
    ):
        run(client.call_tool, "finish", {"outcome": "done"})
    assert "the answer" not in str(raised.value)
    remote.abandon()
    assert (remote.state.status, remote.state.verdict) == ("error", None)


def test_a_request_by_another_name_or_from_another_origin_is_refused(host):
    remote, url = host()
    headers = [{"Host": "rebound.test:80"}, {"Origin": "http://rebound.test"}, {"Host": "localhost:80"}]
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    assert [status_of_a_call(url, each | bearer) for each in headers] == [421, 403, 200]
    assert remote.state.steps == 1


def test_without_the_token_a_request_is_refused_and_costs_no_step(host):
    remote, url = host()
    for given in ("Bearer", f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}", "Bearer é"):
        assert status_of_a_call(url, {"Authorization": given.encode()}) == 401
    assert remote.state.steps == 0


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("l1.knowledge.fakt", "Did you mean"),
        ("l1.menu.module", "only in the browser"),
        ("{task} --seed -1", "--seed"),
        ("{task} --max-steps 0", "--max-steps"),
        ("{task} --host localhost", "needs --port"),
        ("{task} --port {taken} --host 0.0.0.0", "that clients use"),
        ("{task} --port {taken}", "already in use"),
        ("{task} --out {folder}", "Cannot write"),
    ],
)
def test_a_wrong_call_gets_one_line(command, capsys, tmp_path, arguments, said):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert command(arguments.format(task=FACT, taken=taken.getsockname()[1], folder=tmp_path)) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line
