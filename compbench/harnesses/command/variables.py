"""What a command finds in its environment, and which of that must never be stored."""

import json
import os
import re
from pathlib import Path

from compbench.agents.model import SECRETS
from compbench.app.server import LOOPBACK
from compbench.errors import UsageError
from compbench.serve.episode import RemoteEpisode

USAGE_FILE = "usage.json"

_SECRET_NAME = r"(?:\w*_)?(?:KEY|TOKEN|SECRET|PASSWORD)"
_SHORTEST_SECRET = 8
_WRITTEN_OUT = re.compile(rf"""\b({_SECRET_NAME})=["']?[\w.+/-]{{16}}""")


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


def secrets() -> dict[str, str]:
    """By name. A command may use any vendor's key, so they are known by how such names end."""
    names = (name for name in os.environ if name in SECRETS or re.fullmatch(_SECRET_NAME, name))
    return {name: value for name in names if len(value := os.environ[name].strip()) >= _SHORTEST_SECRET}


def require_no_secret(command: str) -> None:
    for name in [
        *(name for name, value in secrets().items() if value in command),
        *_WRITTEN_OUT.findall(command),
    ]:
        remedy = f"Export {name} instead. If the command must name it, write ${name} inside single quotes."
        raise UsageError(f"--command is stored with the run, and holds the value of {name}. {remedy}")
