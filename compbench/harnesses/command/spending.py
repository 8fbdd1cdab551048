"""The tokens and cost that a command reports for its whole episode."""

import json
import os
import stat
from pathlib import Path

from compbench.agents.reported import FIGURES, usage_in
from compbench.agents.usage import Usage
from compbench.errors import UsageError

_MOST_BYTES = 10_000


def reported(file: Path) -> Usage | None:
    """The command made the file. As a link it could lead out of the sandbox, and as a pipe never end."""
    if not os.path.lexists(file):
        return None
    if not (stat.S_ISREG(file.lstat().st_mode) and os.access(file, os.R_OK)):
        raise UsageError("it is no plain file that can be read.")
    with file.open("rb") as stream:
        text = stream.read(_MOST_BYTES).strip()
    return usage_in(_figures_in(text), seconds=0) if text else None


def _figures_in(text: bytes) -> dict[str, str]:
    try:
        told = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"it is not JSON ({error}).") from None
    if not isinstance(told, dict) or told.keys().isdisjoint(FIGURES):
        raise UsageError("it is no JSON object with a figure such as prompt_tokens or cost.")
    return {name: str(told[name]) for name in FIGURES if told.get(name) is not None}
