import os
import subprocess
import sys

import pytest

from compbench.env.browser.install import find_browser, install_browser
from compbench.errors import UsageError


def program(path, script=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A machine with nothing on it."""
    monkeypatch.delenv("COMPBENCH_BROWSER", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "playwright"))
    return tmp_path


def test_a_missing_browser_names_the_remedy(machine):
    with pytest.raises(UsageError, match="compbench install-browser"):
        find_browser()


def test_a_wrong_choice_is_not_passed_over(machine, monkeypatch):
    program(machine / "bin/chromium")
    monkeypatch.setenv("COMPBENCH_BROWSER", str(machine))
    with pytest.raises(UsageError, match=r"COMPBENCH_BROWSER is .* not a program"):
        find_browser()


def test_each_source_outranks_the_one_before(machine, monkeypatch):
    for path in (
        "playwright/chromium-999/chrome-mac/Chromium.app/Contents/MacOS/Chromium",
        "playwright/chromium-1117/chrome-linux/chrome",
        "playwright/chromium_headless_shell-1200/chrome-headless-shell-linux64/chrome-headless-shell",
        "bin/google-chrome",
        "bin/chromium-headless-shell",
    ):
        assert program(machine / path) == find_browser() == install_browser()
    monkeypatch.setenv("COMPBENCH_BROWSER", str(program(machine / "mine")))
    assert find_browser() == machine / "mine"


def test_root_installs_the_shell_with_apt(machine, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    shell = machine / "bin/chromium-headless-shell"
    program(machine / "bin/apt-cache")
    program(machine / "bin/apt-get", f'[ "$1" = update ] || /bin/cp "$0" {shell}')
    assert install_browser() == shell


def test_a_failed_download_names_the_command(machine, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(program(machine / "python", "exit 1")))
    with pytest.raises(UsageError, match="playwright install chromium` failed"):
        install_browser()


def test_looking_for_a_browser_does_not_import_browsergym():
    check = "import sys, compbench.env.browser.install; print('browsergym' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "False\n"
