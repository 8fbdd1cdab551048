"""`compbench mcp`, launched as a client launches it."""

import json
import os
import signal
import socket
from contextlib import closing, contextmanager

import httpx
import pytest
from mcp import StdioServerParameters, stdio_client

from compbench.env.tools.calls import split_call
from compbench.runs.folder import RunFolder
from tests import forking
from tests.serve.command import started
from tests.serve.mcp_client import connected, status_of_a_call, with_token
from tests.serve.toolbox.oracle_calls import as_call

FACT, ONBOARD, SHIFT, SEED = "l1.knowledge.fact", "l3.onboard.standard", "l4.payables.4", 987654321
TOKEN = "the-client"


def rows(out):
    return list(RunFolder.open(out).results())


@contextmanager
def over_http(*arguments, token=TOKEN):
    with started("mcp", *arguments, "--port", 0, COMPBENCH_MCP_TOKEN=token) as (server, out, err):
        url, printed = (out.readline().split()[-1] for _ in range(2))
        yield url, printed
        os.kill(server.pid, signal.SIGINT)
        server.join(60)
        assert server.exitcode == 0, err.read()


class Piped:
    """A launch over stdio, whose client writes the protocol by hand, and so can leave in any way."""

    def __init__(self, folder, *arguments, before=""):
        os.mkfifo(fifo := folder / f"in-{len(list(folder.glob('in-*')))}")
        program = f"import sys; sys.stdin = open({str(fifo)!r}); {before}\n{forking.MAIN}"
        (out, to_out), (err, to_err) = os.pipe(), os.pipe()
        self.process = forking.start(["mcp", *arguments], (to_out, to_err), folder, program=program)
        os.close(to_out)
        os.close(to_err)
        self.stdin, self._out, self._err = fifo.open("w"), os.fdopen(out), os.fdopen(err)
        client = {"name": "by hand", "version": "1"}
        self.greeting = self.ask(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )

    def ask(self, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(message), file=self.stdin, flush=True)
        return json.loads(self._out.readline())

    def goal(self):
        return self.ask("tools/call", name="get_goal")["result"]["content"][0]["text"]

    def ended(self):
        """Its exit code and its standard error, once no process of it is left."""
        with closing(self.stdin), self._out, self._err:
            said = self._err.read()
            assert self._out.read() == ""
        self.process.join(60)
        return self.process.exitcode, said

    def leave(self):
        self.stdin.close()
        return self.ended()


def test_the_official_client_completes_an_episode_over_stdio(tool_oracle, tmp_path):
    arguments = ["mcp", ONBOARD, "--seed", str(SEED), "--dialogue"]
    command = StdioServerParameters(command=str(forking.PROGRAM), args=arguments, cwd=tmp_path)
    with (tmp_path / "stderr").open("w") as stderr, connected(stdio_client(command, stderr)) as client:
        told = [client.instructions, client.text("get_goal")]

        def call(action):
            told.append(client.text(*split_call(action)))
            return told[-1]

        tool_oracle(ONBOARD, SEED, told[1], call, dialogue=True)
    assert [secret for secret in (ONBOARD, str(SEED), "success", "verdict") if secret in str(told)] == []
    (row,) = rows(out := tmp_path / "runs/mcp")
    assert (row.status, row.seed, row.mode, row.dialogue, row.success) == (
        "finished",
        SEED,
        "tools",
        True,
        True,
    )
    said = (tmp_path / "stderr").read_text()
    assert said.startswith(f"{ONBOARD} seed {SEED}: finished at step {len(told) - 2}.\nPassed")
    assert said.endswith(f"It is stored in {out}\n")


@pytest.mark.parametrize(("mode", "call_of"), [("tools", split_call), ("browser", as_call)])
def test_launches_fill_a_folder_that_is_the_oracles(compbench, tmp_path, mode, call_of):
    oracle, out = tmp_path / "oracle", tmp_path / "out"
    chosen = ["--task", "l1.create.incident", "--task", SHIFT, "--seeds", 10_000, "--mode", mode]
    chosen += ["--observe", "text"]
    assert compbench("run", "--agent", "oracle", *chosen, "--workers", 1, "--out", oracle).returncode == 0
    played = RunFolder.open(oracle)
    by_goal = {played.grading(row).goal: row for row in played.results()}
    for _ in by_goal:
        with over_http(*chosen, "--out", out) as (url, _), connected(with_token(url, TOKEN)) as client:
            for action in by_goal[client.text("get_goal")].actions:
                client.text(*call_of(action))
    served = RunFolder.open(out)
    assert len(rows(out)) == 2
    for row, expected in zip(
        rows(out), map({it.job: it for it in rows(oracle)}.get, served.manifest.jobs), strict=True
    ):
        assert (row.success, row.actions, row.par) == (True, expected.actions, expected.par)
        assert served.grading(row) == played.grading(row)
    assert "100.0%" in compbench("report", out).stdout
    assert compbench("regrade", out).returncode == 0
    assert compbench("export", out, "--out", tmp_path / "data.jsonl").returncode == 0
    assert (tmp_path / "data.jsonl").read_text()
    with started("view", out) as (_, said, _):
        address = next(word for line in said for word in line.split() if word.startswith("http"))
        assert "100.0%" in httpx.get(address, follow_redirects=True, trust_env=False, timeout=60).text
    refused = compbench("mcp", *chosen, "--out", out, "--port", 0)
    assert (refused.returncode, "No episode is left" in refused.stderr) == (2, True)


def test_listing_and_leaving_begins_nothing_and_tells_no_goal(tmp_path):
    server = Piped(tmp_path, FACT, "--mode", "browser", "--out", "out")
    told = str(
        [it["result"] for it in (server.greeting, server.ask("tools/list"), server.ask("prompts/list"))]
    )
    assert ("browser_click" in told, "Change no records" in told) == (True, False)
    assert server.leave() == (0, "")
    assert not (tmp_path / "out/manifest.json").exists()


@pytest.mark.parametrize("how", ["closes", signal.SIGTERM, signal.SIGKILL])
def test_a_client_that_has_the_goal_and_leaves_has_failed(tmp_path, how):
    server = Piped(tmp_path, FACT, "--out", "out")
    assert "Change no records" in str(server.ask("prompts/get", name="goal")["result"])
    assert (RunFolder.open(tmp_path / "out").manifest.jobs[0].task, rows(tmp_path / "out")) == (FACT, [])
    if how == "closes":
        server.stdin.close()
    else:
        os.kill(server.process.pid, how)
    code, said = server.ended()
    assert code == (-how if how == signal.SIGKILL else 0)
    assert "abandoned at step 0.\nNot passed" in said
    assert [(row.status, row.success) for row in rows(tmp_path / "out")] == [("agent_error", False)]


def test_launches_at_once_get_an_episode_each(tmp_path):
    servers = [Piped(tmp_path, "--task", FACT, "--seeds", "0-2", "--out", "out") for _ in range(2)]
    assert len({server.goal() for server in servers}) == 2
    assert [server.leave()[0] for server in reversed(servers)] == [0, 0]
    assert [row.seed for row in rows(tmp_path / "out")] == [1, 0]
    assert len(RunFolder.open(tmp_path / "out").manifest.jobs) == 3


@pytest.mark.parametrize("broken", ["grade", "stage"])
def test_a_fault_of_the_harness_leaves_the_episode_missing(tmp_path, broken):
    fault = f"from compbench.env import episode; episode.{broken} = lambda *_: {{}}['the answer']"
    server = Piped(tmp_path, FACT, "--out", "out", before=fault)
    for _ in range(2):
        error = server.ask("tools/call", name="finish", arguments={"outcome": "done"})["error"]
        assert "no fault of yours" in error["message"]
        assert "the answer" not in str(error)
    code, said = server.leave()
    assert (code, "KeyError" in said.partition("there is no score.")[2]) == (1, True)
    folder = RunFolder.open(tmp_path / "out")
    assert (len(folder.manifest.jobs), rows(folder.path), len(folder.discarded())) == (1, [], 1)


def test_an_own_browser_is_told_where_the_application_is(tmp_path):
    server = Piped(tmp_path, FACT, "--mode", "browser", "--browser", "own", "--out", "out")
    names = [tool["name"] for tool in server.ask("tools/list")["result"]["tools"]]
    assert names == ["get_goal", "send_msg_to_user", "report_infeasible"]
    page = httpx.get(server.goal().split()[-1], follow_redirects=True, trust_env=False, timeout=60)
    assert (page.status_code, page.url.host) == (200, "127.0.0.1")
    assert server.leave()[0] == 0


def test_over_http_it_takes_its_own_token_and_its_own_names(tmp_path):
    with over_http(FACT, "--out", tmp_path, token="") as (url, made):
        assert url.startswith("http://127.0.0.1:")
        for given in ("Bearer", f"Bearer {made[:-1]}", f"Basic {made}", "Bearer é"):
            assert status_of_a_call(url, {"Authorization": given.encode()}) == 401
        headers = [{"Host": "rebound.test:80"}, {"Origin": "http://rebound.test"}, {"Host": "localhost:80"}]
        bearer = {"Authorization": f"Bearer {made}"}
        assert [status_of_a_call(url, each | bearer) for each in headers] == [421, 403, 200]
    assert [row.steps for row in rows(tmp_path)] == [1]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("", "Name a task"),
        ("l1.knowledge.fakt", "Did you mean"),
        ("l1.menu.module", "only in the browser"),
        ("{task} --seed -1", "--seed"),
        ("{task} --suite smoke", "Not both"),
        ("--suite smoke --seed 1", "takes --seeds"),
        ("{task} --observe screenshot", "has no pages"),
        ("{task} --name oracle", "own players"),
        ("{task} --host localhost", "needs --port"),
        ("{task} --port {taken} --host 0.0.0.0", "that clients use"),
        ("{task} --port {taken}", "already in use"),
        ("{task} --out verdicts.jsonl", "read its results.jsonl"),
        ("{task} --out kept", "now a run folder"),
        ("{task} --out .", "holds no run"),
    ],
)
def test_a_wrong_call_gets_one_line(compbench, tmp_path, arguments, said):
    (tmp_path / "kept").write_text("an earlier line\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = compbench(
            "mcp", *arguments.format(task=FACT, taken=taken.getsockname()[1]).split(), cwd=tmp_path
        )
    (line,) = refused.stderr.splitlines()
    assert (refused.returncode, said in line) == (2, True)
    assert (tmp_path / "kept").read_text() == "an earlier line\n"
