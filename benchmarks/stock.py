"""Lending compbench's browser to a stock BrowserEnv, so that the two are compared on the same one."""

import json
import shlex
import sys
from importlib.metadata import distribution
from pathlib import Path

from compbench.env.browser.install import QUIET_FLAGS, find_browser


def playwright_browsers(folder: Path) -> Path:
    """Lay out a folder for PLAYWRIGHT_BROWSERS_PATH, so that a stock BrowserEnv launches our browser.

    Passing `executable_path` is not enough, as the chat window launches a second browser without it.
    """
    catalog = distribution("playwright").locate_file("playwright/driver/package/browsers.json")
    revision = next(
        b["revision"] for b in json.loads(catalog.read_text())["browsers"] if b["name"] == "chromium"
    )
    program = (
        "chrome-mac/Chromium.app/Contents/MacOS/Chromium"
        if sys.platform == "darwin"
        else "chrome-linux/chrome"
    )
    launcher = folder / f"chromium-{revision}" / program
    browser = find_browser()
    if browser != launcher:
        # Without a window size, stock's first screenshot shrinks the viewport to 800 x 600.
        command = shlex.join([str(browser), *QUIET_FLAGS, "--window-size=1280,720"])
        launcher.parent.mkdir(parents=True, exist_ok=True)
        launcher.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        launcher.chmod(0o755)
    return folder
