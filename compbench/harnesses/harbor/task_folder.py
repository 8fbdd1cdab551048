"""The text of each file of a Harbor task."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

from compbench.agents.keys import QUERY_OF, REQUESTER_KEY
from compbench.harnesses.harbor.format import (
    ARTIFACT,
    END,
    EPISODE,
    PORT,
    RECORD,
    REWARD,
    SIDECAR,
    VERDICT,
    ExportedEpisode,
)
from compbench.harnesses.harbor.wheels import CONSTRAINTS
from compbench.runs.format import Result

PACKAGES = EPISODE.with_name("packages")
"""Where in a task's folder its wheels go."""

_URL = f"http://{SIDECAR}:{PORT}"
_HOME = "/trial"
_SHELL_WITH_CURL = "FROM buildpack-deps:bookworm-curl\n"

_INSTRUCTION = """\
# Your task

{goal}

# How to work

The company's application is a service at {url}, which needs no token.
Nothing that you do to this machine's files counts, and the requester reads only what you send to the service.
{by_mcp}
From a shell, the first command says how to act, and the second shows what you see now:

    curl -s {url}/
    curl -s '{url}/observation?format=text'
{more}"""
_BY_MCP = f"\nThe MCP server `{SIDECAR}` has your tools. It and the commands below play the same episode.\n"
_TOOLS = f"    curl -s {_URL}/tools\n"
_SCREENSHOT = f"    curl -s {_URL}/screenshot -o page.png\n"
_ACT = f"    curl -s '{_URL}/action?format=text' --data-binary "
_COMMANDS = {
    "tool results": f"{_TOOLS}{_ACT}'describe({{}})'\n",
    "text": f"{_ACT}\"click('42')\"\n",
    "full": f"{_SCREENSHOT}{_ACT}\"click('42')\"\n",
    "screenshot": f"{_SCREENSHOT}{_ACT}'mouse_click(640, 360)'\n",
}
"""By what the agent is shown."""

# The verifier has a container of its own, as an agent that is root could forge a reward in a shared one.
_TASK = """\
schema_version = "1.4"
artifacts = [{{ service = "{sidecar}", source = "{home}/{record}", destination = "{artifact}" }}]

[metadata]
{metadata}

[agent]
timeout_sec = {seconds}

[environment]
build_timeout_sec = 1800
env = {{ COMPBENCH_URL = "{url}" }}
mcp_servers = [{mcp_server}]

[environment.healthcheck]
command = "curl --silent --fail {url}/"
start_period_sec = 300
start_interval_sec = 1

[verifier]
environment_mode = "separate"
collect = [{{ service = "{sidecar}", command = "cat {home}/{end}", timeout_sec = 600 }}]

[verifier.environment]
"""
_MCP_SERVER = f'{{ name = "{SIDECAR}", transport = "streamable-http", url = "{_URL}/mcp" }}'
_METADATA = {"task", "seed", "level", "skill", "family", "company", "mode", "dialogue", "fingerprint"}

_COMPOSE = f"""\
services:
  main:
    depends_on: [{SIDECAR}]
  {SIDECAR}:
    build: ./{SIDECAR}
    init: true
"""
_REQUESTERS_KEYS = f"    environment: [{REQUESTER_KEY}, {QUERY_OF[REQUESTER_KEY]}]\n"

# The episode comes last, so that all tasks share the layers before it.
_SIDECAR_IMAGE = """\
FROM python:{python}-slim-bookworm
COPY {packages} /{packages}
RUN pip install --no-cache-dir --constraint /{packages}/{constraints} /{packages}/*.whl
{browser}COPY {episode} /{episode}
CMD ["compbench", "harbor", "sidecar", "/{episode}", "--out", "{home}", "--host", "0.0.0.0"]
"""

_SOLVE = """\
#!/bin/bash
set -euo pipefail
while IFS= read -r action; do
  curl --silent --show-error --fail --output /dev/null --data-binary @- "$COMPBENCH_URL/action" <<< "$action"
done < "$(dirname "$0")/actions.jsonl"
"""

_TEST = f"""\
#!/bin/bash
set -euo pipefail
if [ ! -f {_HOME}/{RECORD}/{REWARD} ]; then
  echo "The episode has no verdict, which is no fault of the agent's. So there is no reward." >&2
  exit 1
fi
cat {_HOME}/{RECORD}/{VERDICT}
cp {_HOME}/{RECORD}/{REWARD} /logs/verifier/reward.txt
"""


def files_of(episode: ExportedEpisode, goal: str, solved: Result, mcp: bool) -> Mapping[Path, str]:
    """`solved` is the oracle's row."""
    more, by_mcp = _COMMANDS[episode.settings.shown], _BY_MCP * mcp
    actions = "".join(f"{json.dumps({'action': action})}\n" for action in solved.actions)
    return {
        Path("instruction.md"): _INSTRUCTION.format(goal=goal, url=_URL, by_mcp=by_mcp, more=more),
        Path("task.toml"): _task(episode, solved, mcp),
        Path("environment/Dockerfile"): f"{_SHELL_WITH_CURL}WORKDIR /app\n",
        Path("environment/docker-compose.yaml"): _COMPOSE
        + _REQUESTERS_KEYS * bool(episode.settings.requester),
        EPISODE: f"{episode.model_dump_json(indent=2)}\n",
        EPISODE.with_name("Dockerfile"): _sidecar_image(episode),
        Path("solution/solve.sh"): _SOLVE,
        Path("solution/actions.jsonl"): actions,
        Path("tests/Dockerfile"): f"{_SHELL_WITH_CURL}COPY test.sh /tests/test.sh\n",
        Path("tests/test.sh"): _TEST,
    }


def _task(episode: ExportedEpisode, solved: Result, mcp: bool) -> str:
    about = solved.model_dump(include=_METADATA) | {"benchmark_version": episode.benchmark_version}
    return _TASK.format(
        metadata="\n".join(f"{key} = {json.dumps(it, ensure_ascii=False)}" for key, it in about.items()),
        seconds=episode.settings.time_limit(solved.par or 0),
        mcp_server=_MCP_SERVER * mcp,
        url=_URL,
        sidecar=SIDECAR,
        home=_HOME,
        record=RECORD,
        artifact=ARTIFACT,
        end=END,
    )


def _sidecar_image(episode: ExportedEpisode) -> str:
    return _SIDECAR_IMAGE.format(
        python=f"{sys.version_info.major}.{sys.version_info.minor}",  # the constraints are this Python's
        packages=PACKAGES.name,
        constraints=CONSTRAINTS,
        browser="RUN compbench install-browser\n" * (episode.settings.mode == "browser"),
        episode=EPISODE.name,
        home=_HOME,
    )
