"""The tokens and cost that a command reports for its whole episode."""

import os
import stat
from pathlib import Path

from pydantic import ValidationError

from compbench.agents.usage import Usage
from compbench.errors import UsageError, fault_in
from compbench.serve.schemas import Spent

_MOST_BYTES = 10_000


def reported(file: Path) -> Usage | None:
    """The command made the file. As a link it could lead out of the sandbox, and as a pipe never end."""
    if not os.path.lexists(file):
        return None
    if not (stat.S_ISREG(file.lstat().st_mode) and os.access(file, os.R_OK)):
        raise UsageError("it is no plain file that can be read.")
    with file.open("rb") as stream:
        text = stream.read(_MOST_BYTES).strip()
    try:
        return Usage(**dict(Spent.model_validate_json(text))) if text else None
    except ValidationError as error:
        raise UsageError(fault_in(error)) from None
