"""The browser process: one for each application, started on demand and shared by its windows."""

import atexit
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from .install import QUIET_FLAGS, find_browser
from .origin import resolver_rules
from .protocol import BrowserError, Channel, Connection
from .tabs import Tabs

_PATIENCE = 30.0

_DISABLED_FEATURES = (
    # Each of these slows every navigation or every input.
    "DeferRendererTasksAfterInput",
    "PaintHolding",
    "RenderDocument",
    # A renderer that Chromium starts in advance is for the last context, and no episode would use it.
    "SpareRendererForSitePerProcess",
    # These would change what the agent sees.
    "AutofillServerCommunication",
    "BackForwardCache",
    "ExtendedOverlayScrollbars",
    "HttpsUpgrades",
    "OverlayScrollbars",
    "Translate",
)
_FLAGS = (
    *QUIET_FLAGS,
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    "--enable-features=NetworkServiceInProcess2",  # Each process fewer saves time and memory.
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--proxy-server=direct://",  # The headless shell ignores --no-proxy-server.
    "--no-default-browser-check",
    "--enable-automation",
    "--disable-breakpad",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-dev-shm-usage",
    "--disable-field-trial-config",
    "--password-store=basic",
    "--use-mock-keychain",
    "--force-color-profile=srgb",
    "--lang=en-US",
    "--accept-lang=en-US",
    # An agent acts faster than a person, and in tabs that nobody looks at.
    "--allow-pre-commit-input",
    "--disable-back-forward-cache",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-hang-monitor",
    "--disable-ipc-flooding-protection",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--disable-smooth-scrolling",
)
_HEADLESS_FLAGS = (
    "--headless",
    "--mute-audio",
    # Style sheets should see a mouse, although the machine has none.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
)
# Without a screen, Linux draws the same pixels in software, and needs no process for that.
_NO_GPU_FLAGS = ("--disable-gpu", "--disable-software-rasterizer", "--in-process-gpu")

# Chromium wants its pipes on descriptors 3 and 4, and exits when they close. The shell outlives it to remove
# the profile ($0), which Python cannot do once it has been killed.
_LAUNCHER = '"$@" 3<&0 4>&1 </dev/null >&2; rm -rf "$0"'


class Chromium:
    def __init__(self, port: int, headless: bool) -> None:
        executable = find_browser()
        self.use, self.windows, self.retired = (port, headless), 0, False
        self._spares: dict[tuple[tuple[int, int], float], Tabs] = {}
        self._owner = os.getpid()
        self._profile = Path(tempfile.mkdtemp(prefix="compbench-browser-"))
        flags = [*_FLAGS, f"--user-data-dir={self._profile}", f"--host-resolver-rules={resolver_rules(port)}"]
        if headless:
            flags += _HEADLESS_FLAGS + (_NO_GPU_FLAGS if sys.platform == "linux" else ())
        if os.geteuid() == 0 or os.environ.get("COMPBENCH_NO_SANDBOX") == "1":
            flags.append("--no-sandbox")
        commands, their_commands = socket.socketpair()
        messages, their_messages = socket.socketpair()
        commands.settimeout(_PATIENCE)
        with tempfile.TemporaryFile() as log:
            with their_commands, their_messages:
                self._process = subprocess.Popen(
                    ["/bin/sh", "-c", _LAUNCHER, self._profile, executable, *flags],
                    stdin=their_commands.fileno(),
                    stdout=their_messages.fileno(),
                    stderr=log,
                    env={**os.environ, "LANGUAGE": "en_US", "LC_ALL": "en_US.UTF-8"},  # Linux ignores --lang.
                    start_new_session=True,  # Ctrl-C in a notebook should stop the cell, not the browser.
                )
            self.connection = Connection(commands, messages)
            try:
                # Have every new tab wait until its window has prepared it.
                channel = Channel(self.connection, _PATIENCE, on_event=lambda event: None)
                holding = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
                channel.send("Target.setAutoAttach", **holding, filter=[{"type": "page"}]).result()
            except BrowserError as error:
                self.kill()
                log.seek(0)
                reason = _reason(log.read().decode(errors="replace")) or error
                raise BrowserError(f"{executable} did not start: {reason}") from error

    @property
    def inherited(self) -> bool:
        """Whether this is a forked child's view of its parent's browser."""
        return self._owner != os.getpid()

    def prepare_tabs(self, viewport: tuple[int, int], deadline: float) -> None:
        """Start the next window's renderer now, as that takes longer than loading its first page."""
        if (viewport, deadline) not in self._spares:
            tabs = Tabs(self.connection, viewport, deadline)
            if self._spares.setdefault((viewport, deadline), tabs) is not tabs:
                tabs.discard()  # Another thread was quicker.

    def unused_tabs(self, viewport: tuple[int, int], deadline: float) -> Tabs:
        return self._spares.pop((viewport, deadline), None) or Tabs(self.connection, viewport, deadline)

    def kill(self) -> None:
        if self._process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        shutil.rmtree(self._profile, ignore_errors=True)


def _reason(log: str) -> str:
    if "sandbox" in log.lower():
        return "its sandbox does not work on this machine. Set COMPBENCH_NO_SANDBOX=1 to run without it."
    lines = log.strip().splitlines()
    return next((line for line in lines if "FATAL" in line), lines[-1] if lines else "")


_lock = threading.Lock()
_running: set[Chromium] = set()


def acquire(port: int, headless: bool) -> Chromium:
    """A working browser for one more window, which must `release` it."""
    with _lock:
        _kill_unwanted()
        fitting = (each for each in _running if each.use == (port, headless) and not each.retired)
        browser = next(fitting, None) or Chromium(port, headless)
        _running.add(browser)
        browser.windows += 1
        return browser


def release(browser: Chromium, faulty: bool) -> None:
    with _lock:
        browser.retired |= faulty
        browser.windows -= 1
        _kill_unwanted()


def _kill_unwanted() -> None:
    # A retired browser takes no new windows, but one episode's fault should not end the others in it.
    for browser in list(_running):
        browser.retired |= not browser.connection.alive
        if browser.retired and not browser.windows:
            browser.kill()
            _running.remove(browser)


@atexit.register
def _kill_all() -> None:
    for browser in list(_running):
        browser.kill()


def _disown_all() -> None:
    global _lock
    _lock = threading.Lock()
    for browser in _running:
        browser.connection.disown()
    _running.clear()


os.register_at_fork(after_in_child=_disown_all)
