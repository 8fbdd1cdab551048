"""A command plays as any other agent does, and leaves the same folder."""

import json
import re
import sys
from pathlib import Path

import pytest

from compbench.runs.folder import RunFolder
from compbench.runs.format import Command

REPLAY = f"{sys.executable} -I -S replaying.py actions.json"


@pytest.mark.parametrize(("mode", "task"), [("tools", "l4.payables.4"), ("browser", "l1.knowledge.fact")])
def test_the_oracles_actions_get_its_steps_and_verdict_and_the_folder_can_be_read(compbench, run, mode, task):
    manner = ("--observe", "text")
    compbench("run", "--agent", "oracle", "--task", task, "--mode", mode, *manner, "--out", "oracle")
    (expected,) = (oracle := RunFolder.open(Path("oracle"))).results()
    Path("actions.json").write_text(json.dumps({oracle.grading(expected).goal: expected.actions}))

    ran = run(REPLAY, *manner, "--name", "replayer", task=task, mode=mode)
    (row,) = ran.rows
    assert (ran.status, row.success, row.steps, row.actions) == (0, True, expected.steps, expected.actions)
    assert ran.folder.grading(row) == oracle.grading(expected)
    assert ran.printed() == ["running\n" * (row.steps - 1) + "finished\n"]
    assert (ran.folder.manifest.agent, ran.folder.manifest.settings.command) == (
        "replayer",
        Command(text=REPLAY),
    )

    assert compbench("regrade", "out", "--out", "again").returncode == 0
    assert (RunFolder.open(Path("again")).episode(row) / "stdout.txt").read_text() == ran.printed()[0]
    assert compbench("export", "out", "--out", "steps.jsonl", "--allow-test").returncode == 0
    crowded = re.findall(r"no room for what they need \| (\d+)", Path("steps.jsonl.md").read_text())
    assert len(Path("steps.jsonl").read_text().splitlines()) + sum(map(int, crowded)) == row.steps


def test_the_mcp_config_leads_to_the_episode_and_no_route_is_the_operators(run):
    Path("probe.py").write_text("""
import json, os
from urllib.error import HTTPError
from urllib.request import Request, urlopen

server = json.load(open(os.environ["COMPBENCH_MCP_CONFIG"]))["mcpServers"]["compbench"]
accepted = "application/json, text/event-stream"
headers = server["headers"] | {"Content-Type": "application/json", "Accept": accepted}
try:
    urlopen(Request(os.environ["COMPBENCH_URL"] + "/episodes", b'{"task": "l1.sort.user"}', headers))
except HTTPError as refusal:
    print(refusal.code)
call = {"name": "finish", "arguments": {"outcome": "done"}}
body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
urlopen(Request(server["url"], json.dumps(body).encode(), headers)).read()
""")
    ran = run(f"{sys.executable} -I -S probe.py")
    assert (ran.rows[0].status, ran.printed()) == ("finished", ["404\n"])


def test_a_command_with_its_own_browser_is_told_where_the_application_is(run):
    page = 'curl -sL "$COMPBENCH_APPLICATION_URL"; ./act "send_msg_to_user(\'DONE\')"'
    ran = run(page, "--browser", "own", mode="browser")
    assert ran.rows[0].status == "finished"
    assert "<html" in ran.printed()[0]


def test_the_goal_arrives_whole_and_a_proxy_is_not_asked_for_the_episode(run, monkeypatch, model_server):
    monkeypatch.setenv("http_proxy", model_server.url)
    ran = run('printf %s "$COMPBENCH_GOAL"; ./finish', task="l2.onboard.standard")
    assert ran.printed() == [ran.folder.grading(ran.rows[0]).goal]
    assert (ran.rows[0].status, model_server.latest) == ("finished", None)


def test_no_secret_is_stored_and_the_command_has_only_its_own(run, monkeypatch):
    operators = ("COMPBENCH_TOKEN", "COMPBENCH_MCP_TOKEN", "COMPBENCH_REQUESTER_KEY", "RAY_AUTH_TOKEN")
    for name in (*operators, "OPENAI_API_KEY", "VENDOR_API_KEY", "PGPASSWORD", "OPENAI_APIKEY"):
        monkeypatch.setenv(name, f"secret-{name.lower()}")
    ran = run("./look; env; cat /proc/*/environ $COMPBENCH_MCP_CONFIG; echo $VENDOR_API_KEY >&2; exit 1")
    (printed,) = ran.printed()
    assert "OPENAI_API_KEY=<OPENAI_API_KEY>\n" in printed
    assert "Bearer <COMPBENCH_EPISODE_TOKEN>" in printed
    assert [name for name in operators if name in printed] == []
    assert ran.rows[0].cause.endswith("It last printed: <VENDOR_API_KEY>")
    assert [
        file for file in Path("out").rglob("*.*") if file.is_file() and b"secret-" in file.read_bytes()
    ] == []


def test_a_command_may_report_what_it_spent_after_the_ending(run):
    spent = json.dumps({"prompt_tokens": 2_000_000, "completion_tokens": 1_000_000})
    (row,) = run(f"./finish; echo '{spent}' > $COMPBENCH_USAGE_FILE", "--prices", "input=3,output=15").rows
    assert (row.prompt_tokens, row.completion_tokens, row.cost) == (2_000_000, 1_000_000, 21)


@pytest.mark.parametrize(
    ("making", "cause"),
    [
        ("echo '{' >", "not JSON"),
        ("""echo '{"dollars": 1}' >""", "such as prompt_tokens"),
        ("mkfifo", "no plain file"),
        ("ln -s $PWD/cost", "no plain file"),
    ],
)
def test_a_bad_report_is_named_and_costs_no_verdict(run, making, cause):
    Path("cost").write_text('{"cost": 1}')
    ran = run(f"./finish; {making} $COMPBENCH_USAGE_FILE")
    assert (ran.status, ran.rows[0].status, ran.rows[0].cost) == (0, "finished", None)
    assert "COMPBENCH_USAGE_FILE is left out" in ran.said
    assert cause in ran.said


def test_a_report_is_read_as_a_python_agents_is(run):
    spent = {"input_tokens": 25, "cache_read_input_tokens": 60, "output_tokens": 7, "cost": -1, "tier": "a"}
    ran = run(f"./finish; echo '{json.dumps(spent)}' > $COMPBENCH_USAGE_FILE")
    assert [(it.prompt_tokens, it.cached_tokens, it.completion_tokens, it.cost) for it in ran.rows] == [
        (85, 60, 7, None)
    ]
    assert "report of cost is stored as unknown" in ran.said


def test_a_run_goes_on_only_with_the_same_command_and_sandbox(run):
    run("./finish", "--grace", 30_000_000)
    assert "1 of 1 episodes are there already" in run("./finish", "--grace", 5).said
    for changed in (["./look"], ["./finish", "--no-sandbox"], ["./finish", "--writable", "."]):
        ran = run(*changed)
        assert (ran.status, "holds a run with command" in " ".join(ran.said.split())) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["VENDOR_API_KEY=0123456789abcdefgh agent"], "seems to hold a key"),
        (["agent --api-key sk-ant-0123456789"], "seems to hold a key"),
        (["agent --key my-own-secret"], "holds the value of MY_TOKEN"),
        (["agent", "--expose", "nowhere"], "nowhere"),
        (["agent", "--expose", "/"], "the whole of /"),
        (["agent", "--no-sandbox", "--writable", "."], "Leave out --expose and --writable"),
        (["", "--agent", "oracle", "--no-sandbox"], "are for --command"),
    ],
)
def test_a_wrong_call_is_refused_before_there_is_a_folder(run, monkeypatch, arguments, cause):
    monkeypatch.setenv("MY_TOKEN", "my-own-secret")
    ran = run(*arguments)
    assert (ran.status, ran.folder) == (2, None)
    assert cause in " ".join(ran.said.split())
