"""The file of links that the researcher sends out."""

import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path

from compbench.app.server import LOOPBACK, origin
from compbench.errors import UsageError
from compbench.runs.files import replace_file

LINKS = "links.csv"
DEFAULT_PORT = 8900

_ORIGIN = r"https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?"


def checked_origin(url: str) -> str:
    if not re.fullmatch(f"{_ORIGIN}/?", url, re.IGNORECASE):
        raise UsageError(f"--url is a host with no path, such as https://study.example.org, not {url!r}.")
    return url.rstrip("/")


def home_of(token: str) -> str:
    return f"/p/{token}"


def write_links(folder: Path, tokens: Mapping[str, str], url: str | None) -> None:
    replace_file(folder / LINKS, _table(tokens, url or origin(LOOPBACK, DEFAULT_PORT)))


def point_links(folder: Path, tokens: Mapping[str, str], url: str) -> bool:
    """Make the links lead to this address, unless the researcher has edited the file. Say whether they do."""
    present = (folder / LINKS).read_bytes() if (folder / LINKS).exists() else b""
    found = re.search(_ORIGIN, present.decode(errors="replace"))
    if not present or (found and present == _table(tokens, found[0])):
        write_links(folder, tokens, url)
        return True
    return bool(found and found[0] == url)


def _table(tokens: Mapping[str, str], url: str) -> bytes:
    text = io.StringIO()
    rows = [(participant, url + home_of(token)) for participant, token in tokens.items()]
    csv.writer(text).writerows([("participant", "link"), *rows])
    return text.getvalue().encode()
