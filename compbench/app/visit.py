"""One request, as a page sees it. A page is a plain function of a visit that returns a response."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from urllib.parse import parse_qsl, quote, urlencode

from jinja2 import Template
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import Scope

from compbench.app.rendering import TEMPLATES
from compbench.app.session import Session
from compbench.world import mail
from compbench.world.core_tables import ATTACHED
from compbench.world.query import BadQuery
from compbench.world.tables import Table
from compbench.world.values import BadValue
from compbench.world.world import Forbidden, NotFound, Refused, TimedOut, World

MAX_BODY = 256_000
MAX_QUERY = 8_000

FRAME = "/frame"
"""A framed company serves its pages below this. Any other address gives the frameset around that page."""

_HEADERS = {
    # Going back must ask again, or the page on screen would not be the one that the session records.
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_STATUS = {Forbidden: 403, NotFound: 404, BadQuery: 400, BadValue: 400, Refused: 409, TimedOut: 504}
_HEADINGS = {
    400: "That did not make sense",
    403: "Not allowed",
    404: "Not found",
    409: "That cannot be done",
    504: "Gateway time-out",
}

ENDED = PlainTextResponse("This session has ended, or never began.", 404)

Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class Visit:
    session: Session
    site: str
    """What precedes every path of this session."""
    path: str
    query: Pairs
    form: Pairs

    @property
    def world(self) -> World:
        return self.session.world

    @property
    def root(self) -> str:
        """What precedes the path in a link to a page."""
        return self.site + FRAME if self.world.company.look.framed else self.site

    @property
    def address(self) -> str:
        return f"{self.path}?{urlencode(self.query)}" if self.query else self.path

    @property
    def location(self) -> str:
        """The address, for a browser. Two slashes at its start would name another host."""
        return "/" + quote(self.path.lstrip("/")) + self.address.removeprefix(self.path)

    def list_address(self, table: str) -> str:
        """The table's list, filtered and sorted as this request's query says."""
        return f"/{table}?{urlencode(self.query)}".removesuffix("?")

    def parameter(self, name: str) -> str:
        return dict(self.query).get(name, "").strip()

    def table(self, name: str) -> Table:
        if name not in self.world.tables or name in ATTACHED:
            raise NotFound("There is no page at this address.")
        return self.world.tables[name]

    def show(self, template: str | Template, title: str, status: int = 200, **context: object) -> Response:
        self.session.see(self.address)
        notice, self.session.notice = self.session.notice, ""
        return self._render(template, status, title=title, notice=notice, **context)

    def frameset(self) -> Response:
        """The session records nothing until the frame asks for its page."""
        return self._render("frameset.html", 200)

    def _render(self, template: str | Template, status: int, **context: object) -> Response:
        context |= {"visit": self, "root": self.root, "session": self.session, "surround": self._surround()}
        context["in_shift"] = mail.has_mail(self.world)
        html = TEMPLATES.get_template(template).render(context, world=self.world, company=self.world.company)
        return HTMLResponse(html, status, _HEADERS)

    def _surround(self) -> dict[str, object]:
        """What the address bar, the masthead and the menu show. A framed page hands it to its frameset."""
        session, trails = self.session, self.world.company.trails
        unread = {"unread": mail.unread_count(self.world)} if mail.has_mail(self.world) else {}
        return unread | {
            "address": self.site + self.location,
            "trail": trails.get(self.address) or trails.get("/" + self.path.split("/")[1], ()),
            "user": self.world.directory("user").names[session.user],
            "role": self.world.role.name,
            "profile": f"{self.root}/user/{session.user}",
            "impersonating": session.impersonating,
        }

    def complain(self, status: int, message: str) -> Response:
        return self.show("error.html", _HEADINGS.get(status, "Too large"), status, message=message)

    def redirect(self, address: str, notice: str = "") -> Response:
        self.session.notice = notice
        return RedirectResponse(self.root + address, 303)


def status_of(error: Exception) -> int:
    return next(status for kind, status in _STATUS.items() if isinstance(error, kind))


def enter(scope: Scope, session: Session, site: str) -> Scope:
    """The request as routes see it: with its visitor, and with a path that is the same in every company."""
    path, outside = scope["path"].removeprefix(site), session.world.company.look.framed
    if outside and f"{path}/".startswith(f"{FRAME}/"):
        path, outside = path.removeprefix(FRAME), False
    return {**scope, "path": path or "/", "visitor": (session, site, outside)}


async def body_of(request: Request) -> bytes:
    """Of one that is too large, only enough to tell that."""
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            break
    return body


def _route(method: str, path: str, page: Callable[..., Response]) -> Route:
    async def endpoint(request: Request) -> Response:
        session, site, outside = request.scope["visitor"]
        query, body = request.scope["query_string"], await body_of(request)
        with session.lock:
            if session.closed:  # while the body was arriving
                return ENDED
            if outside and method == "GET":
                return Visit(session, site, request.scope["path"], _pairs(query), []).frameset()
            if len(body) > MAX_BODY or len(query) > MAX_QUERY:
                limits = f"A form holds at most {MAX_BODY:,} bytes, and an address {MAX_QUERY:,}."
                return Visit(session, site, "/", [], []).complain(413 if body else 414, limits)
            visit = Visit(session, site, request.scope["path"], _pairs(query), _pairs(body))
            try:
                return page(visit, **request.path_params)
            except tuple(_STATUS) as error:
                return visit.complain(status_of(error), str(error))
            except Exception as fault:
                session.fault = fault
                raise

    return Route(path, endpoint, methods=[method])


get, post = partial(_route, "GET"), partial(_route, "POST")


def _pairs(encoded: bytes) -> Pairs:
    return parse_qsl(encoded.decode(errors="replace"), keep_blank_values=True)
