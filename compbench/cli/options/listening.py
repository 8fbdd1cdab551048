"""What the commands that listen for agents check first."""

import os
import re
import secrets

from compbench.errors import UsageError


def token_of(variable: str) -> tuple[str, str]:
    """The token, and what to print of it. Only one that is made here is printed."""
    if not (chosen := os.environ.get(variable)):
        return (made := secrets.token_urlsafe(24)), made
    if not re.fullmatch(r"[!-~]+", chosen):
        raise UsageError(f"{variable} goes in a header, so it must be printable ASCII with no spaces.")
    return chosen, f"that of {variable}"


def check_host(host: str) -> None:
    if not re.fullmatch(r"[\w.:%-]+", host, re.ASCII):
        raise UsageError(f"--host is a name or an address, such as 127.0.0.1, not {host!r}.")
