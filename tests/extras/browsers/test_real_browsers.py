"""Real programs with browsers of their own, each under a scripted model."""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from starlette.responses import JSONResponse

from compbench.app.server import Server
from compbench.env.browser.install import find_browser
from compbench.runs.folder import RunFolder
from tests.extras.browsers.scripted_models import ForBrowserUse, ForPlaywright

ROOT = Path(__file__).parents[3]
AGENTS = ROOT / ".venvs/browsers"
COMPBENCH = Path(sys.executable).with_name("compbench")
PROGRAMS = {
    "playwright-mcp": (Path(__file__).with_name("mcp_agent.py"), ForPlaywright),
    "browser-use": (ROOT / "examples/browser_use_agent.py", ForBrowserUse),
}


def play(script, model, chosen, folder, command="python agent.py scripted"):
    shutil.copy(script, folder / "agent.py")
    with closing(Server(model)) as server:
        environment = os.environ | {
            "PATH": os.pathsep.join([f"{AGENTS}/bin", f"{AGENTS}/node_modules/.bin", os.environ["PATH"]]),
            "COMPBENCH_BROWSER": str(find_browser()),
            "OPENAI_BASE_URL": server.url,
            "OPENAI_API_KEY": "none",
            "ANONYMIZED_TELEMETRY": "false",
            "BROWSER_USE_VERSION_CHECK": "false",
        }
        agent = ["--command", command, "--browser", "own"]
        subprocess.run(
            [COMPBENCH, "run", *agent, *chosen, "--out", "run"], cwd=folder, env=environment, check=True
        )
    return RunFolder.open(folder / "run")


@pytest.mark.parametrize("program", PROGRAMS)
def test_it_gets_the_oracles_steps_and_verdict_and_is_played_again(program, compbench, seed_in, tmp_path):
    task = "l1.create.incident"
    chosen = ["--task", task, "--seeds", str(seed_in(task, "brackenholt"))]  # its pages are in a frame
    compbench("run", "--agent", "oracle", *chosen, "--observe", "text", "--out", tmp_path / "oracle")
    oracle = RunFolder.open(tmp_path / "oracle")
    script, model = PROGRAMS[program]
    run = play(script, model(oracle), chosen, tmp_path)
    (ours,), (theirs,) = oracle.results(), run.results()
    verbs = [[action.partition("(")[0] for action in result.actions] for result in (ours, theirs)]
    assert verbs[1] == verbs[0], (run.episode(theirs) / "stderr.txt").read_text()
    assert theirs.success
    if program == "browser-use":
        assert theirs.cached_tokens == theirs.prompt_tokens * 60 // 100 > 0
    assert "1 of 1 episodes replay the same" in compbench("replay", run.path).stdout


MALFORMED = {"index": 0, "message": {"role": "assistant", "content": "No."}, "finish_reason": "stop"}


@pytest.mark.parametrize(
    ("response", "status"),
    [
        (JSONResponse({"error": {"message": "Overloaded"}}, 503, {"x-should-retry": "false"}), 75),
        (JSONResponse({"choices": [MALFORMED]}), 0),
    ],
)
def test_browser_use_blames_the_server_only_for_its_own_failure(response, status, tmp_path):
    ask = """curl -s $COMPBENCH_URL/action -H "Authorization: Bearer $COMPBENCH_EPISODE_TOKEN" \\
      -d 'send_msg_to_user("Who?")'"""
    command = f"{ask}; python agent.py scripted; echo Status $?. >&2"
    run = play(PROGRAMS["browser-use"][0], response, ["--task", "l1.sort.user"], tmp_path, command)
    (row,) = run.results()
    assert row.cause.endswith(f"Status {status}.")
