"""Running a program under bubblewrap."""

import os
import shutil
import stat
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import psutil

from compbench.errors import UsageError
from compbench.harnesses.command.layout import Access, Layout

_APART = [
    *("--unshare-all", "--unshare-user", "--share-net", "--die-with-parent", "--new-session"),
    *("--cap-drop", "ALL"),  # or root could take the covers off
    *("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--setenv", "TMPDIR", "/tmp"),
    *("--unsetenv", "XDG_RUNTIME_DIR"),
]
_COPIED_BYTES = 16_000_000

_WITHOUT = "Or give --no-sandbox, with which the command can read the tasks' answers."
_INSTALL = (
    "Install bubblewrap 0.11 or newer, with `apt install bubblewrap` or, where that is older, "
    "`conda install -c conda-forge bubblewrap`."
)
_ALLOW = (
    "It needs Linux 5.11 and user namespaces. On Ubuntu, allow them with "
    "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`. Docker needs --privileged."
)


@dataclass(frozen=True)
class Sandbox:
    launcher: Sequence[str]
    """The words that go before the program's own."""
    descriptors: Sequence[int]
    """The files that the launcher must inherit."""
    _status: IO[bytes]

    @property
    def has_run(self) -> bool:
        """An exit status may be bubblewrap's own. It reports one here only if it came to the program."""
        self._status.seek(0)
        return b'"exit-code"' in self._status.read()


@contextmanager
def sandbox(layout: Layout) -> Iterator[Sandbox]:
    mounted = [Path(each.mountpoint) for each in psutil.disk_partitions(all=True)]
    with ExitStack() as files:
        status = files.enter_context(TemporaryFile())
        descriptors = [status.fileno()]

        def copy(file: Path) -> list[str | Path]:
            descriptors.append(files.enter_context(file.open("rb")).fileno())
            return [
                "--perms",
                f"{stat.S_IMODE(file.stat().st_mode):04o}",
                "--file",
                str(descriptors[-1]),
                file,
            ]

        words: list[str | Path] = [_program(), *_APART, "--dir", Path.home().resolve()]
        for path, access in layout.places.items():
            # Programs replace their settings by renaming, which a mounted file does not allow.
            is_small_file = path.is_file() and path.stat().st_size <= _COPIED_BYTES
            is_copied = access == Access.SCRATCH and is_small_file and path.parent == Path.home().resolve()
            words += copy(path) if is_copied else _mount(path, access, mounted)
        for link, end in layout.links.items():
            words += ["--symlink", end, link]
        words += ["--chdir", Path.cwd(), "--json-status-fd", str(status.fileno()), "--"]
        yield Sandbox([*map(str, words)], descriptors, status)


def _mount(path: Path, access: Access, mounted: Sequence[Path]) -> list[str | Path]:
    if access == Access.HIDDEN:
        return ["--tmpfs", path] if path.is_dir() else ["--ro-bind", os.devnull, path]
    if access == Access.WRITE:
        return ["--bind", path, path]
    if path.is_symlink():
        return ["--symlink", path.readlink(), path]
    if access == Access.READ or not path.is_dir():
        return ["--ro-bind-try", path, path]
    if not any(path in point.parents for point in mounted):
        return ["--overlay-src", path, "--tmp-overlay", path]
    # Linux lays no overlay on a folder that has a mount inside, so each of its entries gets its own.
    entries = (entry for entry in path.iterdir() if os.access(entry, os.R_OK))
    return ["--tmpfs", path, *(word for entry in entries for word in _mount(entry, access, mounted))]


def require_sandbox(layout: Layout) -> None:
    with sandbox(layout) as box:
        command = [*box.launcher, "/bin/sh", "-c", ""]
        tried = subprocess.run(command, pass_fds=box.descriptors, capture_output=True, text=True)
    if tried.returncode:
        remedy = _INSTALL if "Unknown option" in tried.stderr else _ALLOW
        raise UsageError(f"The sandbox cannot start ({' '.join(tried.stderr.split())}). {remedy} {_WITHOUT}")


def _program() -> str:
    if program := shutil.which("bwrap"):
        return program
    remedy = _INSTALL if sys.platform == "linux" else "It is only for Linux, so run on a Linux machine."
    raise UsageError(f"--command runs in a sandbox, and there is no bubblewrap. {remedy} {_WITHOUT}")
