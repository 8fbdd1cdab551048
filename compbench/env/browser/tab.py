"""One tab: its DevTools session, what it is loading, and the script that runs in its pages."""

import json
import sys
from collections import deque
from importlib.resources import files
from typing import Any

from compbench.env.actions import ActionError

from .protocol import BrowserError, Channel, Json, Request

_FILES = ("readiness.js", "marks.js", "elements.js", "clipboard.js")
_SOURCES = "".join((files(__package__) / "scripts" / name).read_text("utf-8") for name in _FILES)
_SCRIPT = f'(() => {{ "use strict"; const api = (window.__compbench = {{}}); {_SOURCES} }})()'


class Tab:
    def __init__(self, channel: Channel, target: str, session: str, viewport: tuple[int, int]) -> None:
        self.target = target
        self.session = session
        self.loading_frames: set[str] = set()
        self.drag: Json | None = None
        self._channel = channel
        self._queued: deque[Request] = deque()
        screen = {"width": viewport[0], "height": viewport[1], "deviceScaleFactor": 1, "mobile": False}
        self.queue("Page.enable")
        self.queue("Page.addScriptToEvaluateOnNewDocument", source=_SCRIPT, runImmediately=True)
        self.queue("Page.setInterceptFileChooserDialog", enabled=True)
        if sys.platform == "linux":
            # Playwright's choice, which sets the width of text areas and date fields.
            self.queue("Page.setFontFamilies", fontFamilies={"fixed": "Monospace"})
        self.queue("Input.setInterceptDrags", enabled=True)
        self.queue("Emulation.setFocusEmulationEnabled", enabled=True)
        self.queue("Emulation.setTimezoneOverride", timezoneId="UTC")
        self.queue("Emulation.setDeviceMetricsOverride", **screen)
        self.queue("Runtime.runIfWaitingForDebugger")

    def send(self, method: str, /, **params: object) -> Request:
        return self._channel.send(method, self.session, **params)

    def queue(self, method: str, /, **params: object) -> None:
        """Send a command whose result is of no interest; `flush` waits for it and reports a failure."""
        self._queued.append(self.send(method, **params))

    def flush(self) -> None:
        while self._queued:
            self._queued.popleft().result()

    def start(self, function: str, *arguments: object) -> Request:
        """Call a function of the page script without waiting for it; `returned` gives its value."""
        expression = f"__compbench.{function}(...{json.dumps(arguments)})"
        return self.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)

    def run(self, function: str, *arguments: object) -> Any:
        self.flush()
        return returned(self.start(function, *arguments))

    def notice(self, event: str, params: Json) -> None:
        match event:
            case "Page.frameStartedLoading":
                self.loading_frames.add(params["frameId"])
            case "Page.frameStoppedLoading" | "Page.frameDetached":
                self.loading_frames.discard(params["frameId"])
            case "Page.frameNavigated" if "parentId" not in params["frame"]:
                # The old document's frames are gone, and may not say so.
                self.loading_frames &= {params["frame"]["id"]}
            case "Page.javascriptDialogOpening":
                self.send("Page.handleJavaScriptDialog", accept=params["type"] == "beforeunload")
            case "Input.dragIntercepted":
                self.drag = params["data"]
            case "Inspector.targetCrashed":
                raise BrowserError("The page has crashed.")


def returned(request: Request) -> Any:
    """The value of a call to the page script, which throws a string to refuse the agent."""
    reply = request.result()
    match reply.get("exceptionDetails"):
        case None:
            return reply["result"].get("value")
        case {"exception": {"type": "string", "value": refusal}}:
            raise ActionError(refusal)
        case details:
            raise BrowserError(f"The page script failed: {reply['result'].get('description', details)}")
