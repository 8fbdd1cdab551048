"""Finding a Chromium, and getting one."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from compbench.errors import UsageError

QUIET_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
)

_APT_PACKAGE = "chromium-headless-shell"
# The headless shell comes first: it starts in half the time and memory.
_SHELLS = ("chromium-headless-shell", "chrome-headless-shell", "headless_shell")
_FULL_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_PLAYWRIGHT_SHELLS = tuple(f"chromium_headless_shell-*/*/{name}" for name in _SHELLS[1:])
_PLAYWRIGHT_BROWSERS = ("chromium-*/chrome-linux*/chrome", "chromium-*/chrome-mac*/*.app/Contents/MacOS/*")


def find_browser() -> Path:
    if browser := _found():
        return browser
    remedy = "Run `compbench install-browser`, or set COMPBENCH_BROWSER to one."
    raise UsageError(f"No Chromium was found. {remedy}")


def install_browser() -> Path:
    """The browser that compbench will use, installed first if there is none."""
    if browser := _found():
        return browser
    if _apt_has_shell():
        command = ["apt-get", "install", "--yes", "--no-install-recommends", _APT_PACKAGE, "fonts-liberation"]
    else:
        command = [sys.executable, "-m", "playwright", "install", "chromium"]
    if subprocess.run(command, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"}).returncode:
        remedy = "Install Chromium another way, and set COMPBENCH_BROWSER to it."
        raise UsageError(f"`{shlex.join(command)}` failed. {remedy}")
    return find_browser()


def _found() -> Path | None:
    if not (choice := os.environ.get("COMPBENCH_BROWSER")):
        on_path = filter(None, map(shutil.which, _SHELLS + _FULL_BROWSERS))
        return next(map(Path, on_path), None) or _from_playwright()
    if program := shutil.which(Path(choice).expanduser()):
        return Path(program).absolute()
    remedy = "Correct it, or unset it and run `compbench install-browser`."
    raise UsageError(f"COMPBENCH_BROWSER is {choice!r}, which is not a program. {remedy}")


def _from_playwright() -> Path | None:
    home = Path.home()
    usual = Path(os.environ.get("XDG_CACHE_HOME") or home / ".cache")
    cache = home / "Library/Caches" if sys.platform == "darwin" else usual
    folder = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or cache / "ms-playwright").absolute()

    def revision(program: Path) -> list[int]:
        return [int(digits) for digits in re.findall(r"\d+", program.relative_to(folder).parts[0])]

    for patterns in (_PLAYWRIGHT_SHELLS, _PLAYWRIGHT_BROWSERS):
        if programs := [path for pattern in patterns for path in folder.glob(pattern) if shutil.which(path)]:
            return max(programs, key=revision)
    return None


def _apt_has_shell() -> bool:
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        return False
    # One unreachable source fails the update, although the package may be in another.
    subprocess.run(["apt-get", "update", "--quiet"], check=False)
    return subprocess.run(["apt-cache", "show", _APT_PACKAGE], capture_output=True).returncode == 0
