"""What a command finds in its environment, which is where its keys belong."""

import json
import os
from pathlib import Path

from compbench.agents.keys import holds_key, secrets
from compbench.app.server import LOOPBACK
from compbench.errors import UsageError
from compbench.serve.episode import RemoteEpisode

USAGE_FILE = "usage.json"


def variables(episode: RemoteEpisode, url: str, scratch: Path) -> dict[str, str]:
    """The user's own pass through. compbench's and Ray's hold the operator's secrets."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("COMPBENCH_", "RAY_")) or name == "COMPBENCH_BROWSER"
    }
    # A proxy that is there for the model's sake could not reach the episode.
    direct = ",".join(filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), LOOPBACK]))
    told = {
        "COMPBENCH_URL": url,
        "COMPBENCH_EPISODE_TOKEN": episode.state.token,
        "COMPBENCH_GOAL": episode.view.goal,
        "COMPBENCH_MCP_CONFIG": str(_mcp_config(url, episode.state.token, scratch)),
        "COMPBENCH_USAGE_FILE": str(scratch / USAGE_FILE),
        "COMPBENCH_APPLICATION_URL": episode.state.application_url,
    }
    bypass = {} if direct.startswith("*,") else {"no_proxy": direct, "NO_PROXY": direct}
    return inherited | bypass | {name: value for name, value in told.items() if value}


def _mcp_config(url: str, token: str, folder: Path) -> Path:
    server = {"type": "http", "url": f"{url}/mcp", "headers": {"Authorization": f"Bearer {token}"}}
    (file := folder / "mcp.json").write_text(json.dumps({"mcpServers": {"compbench": server}}, indent=2))
    return file


def require_no_secret(command: str) -> None:
    """The error quotes nothing, as that would show the key."""
    if name := next((name for name, value in secrets().items() if value in command), None):
        remedy = f"If the command must name it, write ${name} inside single quotes."
        raise UsageError(f"--command is stored with the run, and holds the value of {name}. {remedy}")
    if holds_key(command):
        remedy = "Export it instead. If the command must name it, write $VARIABLE inside single quotes."
        raise UsageError(f"--command is stored with the run, and seems to hold a key. {remedy}")
