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


def test_a_context_that_overflows_is_not_blamed_on_the_server(run, model):
    failed = {"type": "response.failed", "response": {"error": {"code": "context_length_exceeded"}}}
    model.refusal = Response(f"data: {json.dumps(failed)}\n\n", media_type="text/event-stream")
    look = (
        'curl -s $COMPBENCH_URL/action -H "Authorization: Bearer $COMPBENCH_EPISODE_TOKEN" -d "describe({})"'
    )
    _, row = run(
        "agent", "--command", f"{look}; examples/codex.sh", "--task", "l1.sort.user", "--mode", "tools"
    )
    assert (row.status, row.attempts) == ("agent_error", 1)
    assert "context window" in row.cause
