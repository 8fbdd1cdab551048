"""One episode's view of the application."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from compbench.env.actions import Action, ActionError

from . import VIEWPORT, Observe, chromium
from .controls import Controls
from .keys import Key
from .observation import observe
from .protocol import BrowserError, DocumentGoneError
from .tab import Tab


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
        viewport: tuple[int, int] = VIEWPORT,
        headless: bool = True,
        deadline: float = 30.0,
    ) -> None:
        self._browser = chromium.acquire(port, headless)
        self._controls: dict[Tab, Controls] = {}
        self._held_keys: dict[str, Key] = {}
        self._closed = False
        self._viewport, self._deadline = viewport, deadline
        try:
            self._tabs = self._browser.unused_tabs(viewport, deadline)
        except BrowserError:
            chromium.release(self._browser, faulty=True)
            raise
        with self._step():
            self._tabs.start_at(path, cookies)

    def act(self, action: Action) -> None:
        """Perform an action and wait until the page has settled."""
        with self._step():
            tab = self._tabs.active
            if tab not in self._controls:
                self._controls[tab] = Controls(self._tabs, tab, self._held_keys)
            try:
                self._controls[tab].start(action)
                tab.flush()
            except DocumentGoneError:
                pass  # An action that takes its own page away has done its work.
            except ActionError:
                self._tabs.settle()  # A drag can be refused halfway, with its events already on their way.
                raise
            self._tabs.settle()

    def observe(self, mode: Observe) -> dict[str, Any]:
        """The keys of a BrowserGym observation that describe the page."""
        with self._step():
            seen = observe(self._tabs, mode)
            # Only now, so that the next renderer starts while the agent thinks, and not while it waits.
            self._browser.prepare_tabs(self._viewport, self._deadline)
            return seen

    def bid_at(self, element: Sequence[str]) -> str | None:
        """The bid, in the latest observation, of the element at an XPath that follows those of its frames."""
        with self._step():
            bid: str | None = self._tabs.active.run("bidAt", element)
            return bid

    def close(self, faulty: bool = False) -> None:
        """After a fault, the browser takes no new windows."""
        if self._closed or self._browser.inherited:
            return
        self._closed = True
        try:
            self._tabs.discard()
        except BrowserError:
            faulty = True
        chromium.release(self._browser, faulty)

    @contextmanager
    def _step(self) -> Iterator[None]:
        if self._closed or self._browser.inherited:
            raise BrowserError("This window is closed, or belongs to another process.")
        self._tabs.channel.restart_clock()
        try:
            yield
        except BrowserError:
            self.close(faulty=True)
            raise
