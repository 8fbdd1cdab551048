"""The tabs of one private browser context, and when they have settled."""

from collections.abc import Mapping

from compbench.env.actions import ActionError

from .origin import ORIGIN
from .protocol import BrowserError, Channel, Connection, DocumentGoneError, Json
from .tab import Tab, returned

MAX_TABS = 10
_TOO_MANY_TABS = f"At most {MAX_TABS} tabs can be open. Close one with tab_close()."


class Tabs:
    """A browser context, which shares nothing with any other, with one blank tab to begin with."""

    active: Tab

    def __init__(self, connection: Connection, viewport: tuple[int, int], deadline: float) -> None:
        self.channel = Channel(connection, deadline, self._notice)
        self.open: list[Tab] = []
        self.viewport = viewport
        self._changes = 0
        self._context = self.channel.send("Target.createBrowserContext").result()["browserContextId"]
        connection.listen(self._context, self.channel)
        self._command("Browser.setDownloadBehavior", behavior="deny")
        self.add()

    def start_at(self, path: str, cookies: Mapping[str, str]) -> None:
        """Load the first page, and make it the beginning of history."""
        jar = [{"name": name, "value": cookies[name], "url": ORIGIN, "httpOnly": True} for name in cookies]
        self._command("Storage.setCookies", cookies=jar)
        self.active.flush()
        if failure := self.active.send("Page.navigate", url=ORIGIN + path).result().get("errorText"):
            raise BrowserError(f"The application did not serve {path}: {failure}.")
        self.settle()
        self.active.send("Page.resetNavigationHistory").result()

    def discard(self) -> None:
        self.channel.connection.forget(self.channel)
        self.channel.send("Target.disposeBrowserContext", browserContextId=self._context)

    def add(self) -> None:
        if len(self.open) >= MAX_TABS:
            raise ActionError(_TOO_MANY_TABS)
        target = self._command("Target.createTarget", url="about:blank")["targetId"]
        self.channel.wait_until(lambda: any(tab.target == target for tab in self.open), "a new tab")

    def focus(self, tab: Tab) -> None:
        self.active = tab
        tab.send("Page.bringToFront").result()

    def close(self, tab: Tab) -> None:
        self.channel.send("Target.closeTarget", targetId=tab.target).result()
        self.channel.wait_until(lambda: tab not in self.open, "a tab to close")

    def settle(self) -> None:
        """Wait until nothing that an action set off is still under way.

        A page's reply follows whatever it asked of the browser before. So if no frame started to load and no
        tab opened by the time that every page has said that it is idle, none is about to.
        """
        while True:
            self.channel.wait_until(lambda: not any(it.loading_frames for it in self.open), "a page to load")
            if not self.open:
                self.add()
            changes = self._changes
            if self._pages_idle() and changes == self._changes:
                break
        if surplus := self.open[MAX_TABS:]:
            for tab in surplus:
                self.close(tab)
            raise ActionError(_TOO_MANY_TABS)

    def _command(self, method: str, **params: object) -> Json:
        return self.channel.send(method, browserContextId=self._context, **params).result()

    def _pages_idle(self) -> bool:
        try:
            for tab in list(self.open):
                tab.flush()
            for request in [tab.start("idle", tab is self.active) for tab in self.open]:
                returned(request)
        except DocumentGoneError:
            return False
        return True

    def _notice(self, event: Json) -> None:
        method, params = event["method"], event.get("params", {})
        if method in ("Target.attachedToTarget", "Target.detachedFromTarget", "Page.frameStartedLoading"):
            self._changes += 1
        if method == "Target.attachedToTarget":
            tab = Tab(self.channel, params["targetInfo"]["targetId"], params["sessionId"], self.viewport)
            self.open.append(tab)
            # As in BrowserGym, a new tab takes the focus however it was opened.
            if len(self.open) <= MAX_TABS:
                self.active = tab
        elif method == "Target.detachedFromTarget":
            self.channel.closed_sessions.add(params["sessionId"])
            self.open = [tab for tab in self.open if tab.session != params["sessionId"]]
            if self.open and self.active not in self.open:
                self.active = self.open[-1]
        else:
            for tab in self.open:
                if tab.session == event.get("sessionId"):
                    tab.notice(method, params)
