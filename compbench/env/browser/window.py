"""One episode's view of the application."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from compbench.env.actions import Action

from . import Observe, chromium
from .controls import Controls
from .observation import observe
from .origin import ORIGIN
from .protocol import BrowserError, DocumentGoneError
from .tab import Tab
from .tabs import Tabs


class Window:
    """An isolated set of tabs, opened at `path` on the application that listens on `port`.

    Opening, each action and each observation get `deadline` seconds. A `BrowserError` closes the window.
    Any thread may use a window, one at a time.
    """

    def __init__(
        self,
        port: int,
        path: str,
        *,
        cookies: Mapping[str, str],
        viewport: tuple[int, int] = (1280, 720),
        headless: bool = True,
        deadline: float = 30.0,
    ) -> None:
        self._browser = chromium.acquire(port, headless)
        self._tabs = Tabs(self._browser.connection, viewport, deadline)
        self._controls: dict[Tab, Controls] = {}
        self._closed = False
        with self._step():
            self._tabs.begin(cookies)
            tab = self._tabs.active
            tab.flush()
            if failure := tab.send("Page.navigate", url=ORIGIN + path).result().get("errorText"):
                raise BrowserError(f"The application on port {port} did not serve {path}: {failure}.")
            self._tabs.settle()
            tab.send("Page.resetNavigationHistory").result()

    def act(self, action: Action) -> None:
        """Perform an action and wait until the page has settled."""
        with self._step():
            tab = self._tabs.active
            if tab not in self._controls:
                self._controls[tab] = Controls(self._tabs, tab)
            # An action that takes its own page away has done its work.
            with suppress(DocumentGoneError):
                getattr(self._controls[tab], action.name)(**action.arguments)
                tab.flush()
            self._tabs.settle()

    def observe(self, mode: Observe) -> dict[str, Any]:
        """The keys of a BrowserGym observation that describe the page."""
        with self._step():
            return observe(self._tabs, mode)

    def close(self) -> None:
        if self._closed or self._browser.inherited:
            return
        self._closed = True
        try:
            self._tabs.end()
        except BrowserError:
            self._browser.retired = True
        self._browser.connection.forget(self._tabs.channel)
        chromium.release(self._browser)

    @contextmanager
    def _step(self) -> Iterator[None]:
        if self._closed or self._browser.inherited:
            raise BrowserError("This window is closed, or belongs to another process.")
        self._tabs.channel.restart_clock()
        try:
            yield
        except BrowserError:
            self._browser.retired = True
            self.close()
            raise
