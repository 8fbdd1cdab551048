"""Which of an own browser's interactions and requests are steps.

Each step is one that compbench's browser would have needed, so the episode can be played again there.
"""

from collections import Counter
from urllib.parse import quote

from anyio import from_thread
from starlette.responses import Response

from compbench.app.gateway import Asked, canonical, respond, root_of
from compbench.app.visit import ENDED, FRAME
from compbench.env.episode import ServedEpisode
from compbench.runs.recording import Recording
from compbench.serve.own_browser.watched import Watched


class Tally:
    """It sets the recording's `status` once the last step that is allowed has taken effect."""

    def __init__(self, recording: Recording, episode: ServedEpisode) -> None:
        episode.dismiss()  # or its key would also open pages at the port where nothing is counted
        self._recording, self._episode, self._site = recording, episode, root_of(episode.key)
        self._is_framed = episode.session.world.company.look.framed
        self._due = Counter[str]()
        """The addresses that a link, a redirect or a frameset has yet to ask for."""
        self._expects_any = False
        """A form or a button has yet to ask for its page."""
        self._start = canonical(episode.instance.start)
        """It is free once, if it comes before any step in the browser."""
        self._tabs: list[str | None] = []
        """In the order of their opening. One that a link has opened is None until it has loaded."""
        self._active = 0
        self._typed = (0, "")
        """The number and the address of the latest `goto`, until a tab says that it has loaded."""

    @property
    def is_loading(self) -> bool:
        """Whether the browser has been set going, and has yet to ask for a page."""
        return bool(self._tabs and (self._due or self._expects_any))

    def hear(self, seen: Watched) -> None:
        if seen.verb == "load":
            self._place(seen.tab)
        elif seen.continues and self._recording.last_element == seen.element and self._is_active(seen.tab):
            self._recording.amend(seen.action)
        else:
            if turn := self._turn_to(seen.tab):
                self._count(turn)
            if self._count(seen.action, seen.page, seen.element):
                self._expect(seen)
        self._settle()

    def serve(self, asked: Asked) -> Response:
        """Called in a worker thread of the loop that got the request."""
        address = canonical(f"{quote(asked.path)}?{asked.query.decode(errors='replace')}")
        if not (self._is_explained(asked, address) or self._count_unexplained(asked, address)):
            return ENDED
        try:
            response = from_thread.run(respond, self._episode.session, self._site, asked)
        finally:
            self._episode.raise_fault()
        if location := response.headers.get("Location"):
            self._due[canonical(location.removeprefix(self._site))] += 1
        elif self._is_framed and asked.method == "GET" and address == self._unframed(address):
            self._due[FRAME + address] += 1
        self._settle()
        return response

    def _is_explained(self, asked: Asked, address: str) -> bool:
        is_post, path = asked.method == "POST", self._unframed(address).partition("?")[0]
        if path == "/shown" if is_post else path.startswith("/suggest/"):
            return bool(self._tabs)  # a page's script asks for these, and a client with no scripts has no tab
        if not is_post and self._due[address]:
            self._due -= Counter([address])
        elif not is_post and address == self._start:
            self._start = ""
        elif self._expects_any:
            self._expects_any = False
        else:
            return False
        return True

    def _count_unexplained(self, asked: Asked, address: str) -> bool:
        shown = self._unframed(address)
        if asked.method == "POST":
            return self._count(f"post({shown!r}, {asked.body.decode(errors='replace')!r})")
        self._typed = (self._recording.steps + 1, address)
        return self._count(f"goto({shown!r})")

    def _expect(self, seen: Watched) -> None:
        if seen.aside:
            self._active = len(self._tabs)
            self._tabs.append(None)
        if isinstance(seen.opens, bool):
            self._expects_any |= seen.opens
        else:
            address = canonical(seen.opens)
            self._due.update({address, self._unframed(address)} if seen.aside else [address])

    def _place(self, tab: str) -> None:
        """Only when its page has loaded does it show in which tab an address was typed."""
        (number, address), self._typed = self._typed, (0, "")
        is_typed = 0 < number == self._recording.steps
        if is_typed and address != self._unframed(address):  # by itself, a page gives way to its frameset
            self._due[self._unframed(address)] += 1
        if not self._tabs:
            self._tabs.append(tab)
        elif tab not in self._tabs and None in self._tabs:
            self._tabs[self._tabs.index(None)] = tab
        elif is_typed and self._recording.steps_left and (turn := self._turn_to(tab)):
            self._recording.witness(self._recording.amend(turn))

    def _is_active(self, tab: str) -> bool:
        return self._tabs[self._active :][:1] == [tab]

    def _turn_to(self, tab: str) -> str | None:
        """The step that it takes to get there, if any."""
        if self._is_active(tab):
            return None
        if is_new := tab not in self._tabs:
            self._tabs.append(tab)
        self._active = self._tabs.index(tab)
        return "new_tab()" if is_new else f"tab_focus({self._active})"

    def _count(self, action: str, page: str | None = None, element: tuple[str, ...] | None = None) -> bool:
        """Whether there was a step left for it."""
        self._start = ""
        return self._recording.witness(action, page, element)

    def _settle(self) -> None:
        if not (self._recording.steps_left or self._due or self._expects_any):
            self._recording.status = "step_limit"

    def _unframed(self, address: str) -> str:
        is_inside = self._is_framed and address.removeprefix(FRAME)[:1] in ("", "/", "?")
        return canonical(address.removeprefix(FRAME)) if is_inside else address
