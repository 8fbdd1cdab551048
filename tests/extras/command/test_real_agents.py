"""Claude Code and Codex play under the sandbox, through the scripts in examples/, with a scripted model."""

import json
import os
from contextlib import closing
from pathlib import Path

import pytest
from starlette.responses import JSONResponse, Response

from compbench.app.server import Server
from compbench.env.browser.install import find_browser
from compbench.env.tools.calls import split_call
from compbench.runs.folder import RunFolder
from tests.extras.command.scripted_vendors import ScriptedVendors
from tests.serve.toolbox.oracle_calls import as_call

CLONE = Path(__file__).parents[3]
CODEX_SETTINGS = """
model = "scripted"
model_provider = "local"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.local]
name = "local"
base_url = "{url}/v1"
env_key = "OPENAI_API_KEY"
request_max_retries = 0
stream_max_retries = 0
"""


@pytest.fixture
def model():
    with closing(Server(scripted := ScriptedVendors())) as running:
        scripted.url = running.url
        yield scripted
    assert scripted.strays == []


@pytest.fixture
def run(compbench, model, tmp_path):
    """From the clone, as the docs do it. The agents get none of this machine's settings or logins."""
    (settings := tmp_path / "home/.codex/config.toml").parent.mkdir(parents=True)
    settings.write_text(CODEX_SETTINGS.format(url=model.url))
    variables = {name: os.environ[name] for name in ("LANG", "LC_ALL", "TZ") if name in os.environ} | {
        "HOME": str(tmp_path / "home"),
        "PATH": f"{CLONE}/.venvs/command/node_modules/.bin:{os.environ['PATH']}",
        "COMPBENCH_BROWSER": str(find_browser()),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        **dict.fromkeys(["ANTHROPIC_API_KEY", "OPENAI_API_KEY"], "scripted-key"),
        **dict.fromkeys(["ANTHROPIC_BASE_URL", "HTTP_PROXY", "HTTPS_PROXY"], model.url),
    }

    def run(out, *arguments):
        done = compbench("run", *arguments, "--out", tmp_path / out, cwd=CLONE, env=variables)
        assert done.returncode in (0, 1), done.stderr
        (row,) = (folder := RunFolder.open(tmp_path / out)).results()
        return folder, row

    return run


@pytest.mark.parametrize(
    ("script", "mode", "task"),
    [
        ("claude_code.sh", "tools", "l4.payables.4"),
        ("claude_code.sh", "browser", "l1.create.incident"),
        ("codex.sh", "tools", "l3.onboard.standard"),
    ],
)
def test_the_oracles_calls_get_its_steps_and_verdict_and_the_tokens_are_counted(
    run, model, script, mode, task
):
    episode = ("--task", task, "--mode", mode, "--observe", "text")
    oracle, expected = run("oracle", "--agent", "oracle", *episode)
    as_tool = split_call if mode == "tools" else as_call
    model.calls[oracle.grading(expected).goal] = [as_tool(action) for action in expected.actions]

    folder, row = run("agent", "--command", f"examples/{script}", *episode)
    assert (row.status, row.success, row.steps) == ("finished", True, expected.steps), row.error
    assert folder.grading(row).verdict == oracle.grading(expected).verdict
    assert (row.prompt_tokens, row.completion_tokens) == (100 * (row.steps + 1), 7 * (row.steps + 1))
    assert "That is done." in (folder.episode(row) / "stdout.txt").read_text()


@pytest.mark.parametrize("script", ["claude_code.sh", "codex.sh"])
def test_an_overloaded_server_costs_the_agent_no_score(run, model, script):
    model.refusal = JSONResponse({"error": {"type": "overloaded_error", "message": "Overloaded"}}, 529)
    _, row = run("agent", "--command", f"examples/{script}", "--task", "l1.sort.user", "--mode", "tools")
    assert (row.status, row.success, row.attempts) == ("error", None, 3)
    assert "Overloaded" in row.cause


def error(status, message):
    return JSONResponse({"error": {"type": "invalid_request_error", "message": message}}, status)


def failed(code, message):
    event = {"type": "response.failed", "response": {"error": {"code": code, "message": message}}}
    return Response(f"data: {json.dumps(event)}\n\n", media_type="text/event-stream")


@pytest.mark.parametrize(
    ("script", "ending", "cause", "status"),
    [
        ("claude_code.sh", "refusal", "flagged", 1),
        ("claude_code.sh", "max_tokens", "output token maximum", 1),
        ("claude_code.sh", error(400, "Output blocked by content filtering policy"), "blocked", 1),
        ("claude_code.sh", error(401, "invalid x-api-key"), "API key", 75),
        ("claude_code.sh", Response("", media_type="text/event-stream"), "empty or malformed", 75),
        ("codex.sh", "max_output_tokens", "max_output_tokens", 1),
        ("codex.sh", "content_filter", "content_filter", 1),
        ("codex.sh", failed("invalid_prompt", "It was flagged."), "flagged", 1),
        ("codex.sh", failed("context_length_exceeded", ""), "context window", 1),
        ("codex.sh", failed("server_error", "It broke."), "It broke", 75),
        ("codex.sh", error(429, "Slow down."), "429", 75),
        ("codex.sh", error(500, "It broke."), "high demand", 75),
    ],
)
def test_only_a_failure_of_the_server_is_blamed_on_it(run, model, script, ending, cause, status):
    setattr(model, "stop" if isinstance(ending, str) else "refusal", ending)
    look = (
        'curl -s $COMPBENCH_URL/action -H "Authorization: Bearer $COMPBENCH_EPISODE_TOKEN" -d "describe({})"'
    )
    command = f"{look}; examples/{script}; echo Status $?. >&2"
    folder, row = run("agent", "--command", command, "--task", "l1.sort.user", "--mode", "tools")
    said = (folder.episode(row) / "stderr.txt").read_text()
    assert (cause in said, row.cause.endswith(f"Status {status}.")) == (True, True), said
