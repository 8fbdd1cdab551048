"""One request, as a page sees it. A page is a plain function of a visit that returns a response."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from compbench.app.rendering import TEMPLATES
from compbench.app.session import Session
from compbench.world.query import BadQuery
from compbench.world.records import Forbidden, NotFound, Refused, World
from compbench.world.schema import Table
from compbench.world.tables import JOURNALS
from compbench.world.values import BadValue

MAX_BODY = 256_000
MAX_QUERY = 8_000

_HEADERS = {
    # Going back must ask again, or the page on screen would not be the one that the session records.
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_STATUS = {Forbidden: 403, NotFound: 404, BadQuery: 400, BadValue: 400, Refused: 409}
_HEADINGS = {400: "That did not make sense", 403: "Not allowed", 404: "Not found", 409: "That cannot be done"}

Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class Visit:
    session: Session
    root: str
    """What precedes every path of this session."""
    path: str
    query: Pairs
    form: Pairs

    @property
    def world(self) -> World:
        return self.session.world

    @property
    def address(self) -> str:
        return f"{self.path}?{urlencode(self.query)}" if self.query else self.path

    def parameter(self, name: str) -> str:
        return dict(self.query).get(name, "").strip()

    def table(self, name: str) -> Table:
        if name not in self.world.tables or name in JOURNALS:
            raise NotFound("There is no page at this address.")
        return self.world.tables[name]

    def show(self, template: str, title: str, status: int = 200, **context: object) -> Response:
        self.session.see(self.address)
        notice, self.session.notice = self.session.notice, ""
        html = TEMPLATES.get_template(template).render(
            visit=self,
            root=self.root,
            session=self.session,
            world=self.world,
            company=self.world.company,
            title=title,
            notice=notice,
            **context,
        )
        return HTMLResponse(html, status, _HEADERS)

    def complain(self, status: int, message: str) -> Response:
        return self.show("error.html", _HEADINGS.get(status, "Too large"), status, message=message)

    def redirect(self, address: str, notice: str = "") -> Response:
        self.session.notice = notice
        return RedirectResponse(self.root + address, 303)


def get(path: str, page: Callable[..., Response]) -> Route:
    return _route("GET", path, page)


def post(path: str, page: Callable[..., Response]) -> Route:
    return _route("POST", path, page)


def _route(method: str, path: str, page: Callable[..., Response]) -> Route:
    async def endpoint(request: Request) -> Response:
        session, root = request.scope["visitor"]
        query, body = request.scope["query_string"], b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY:
                break
        with session.lock:
            if len(body) > MAX_BODY or len(query) > MAX_QUERY:
                limits = f"A form holds at most {MAX_BODY:,} bytes, and an address {MAX_QUERY:,}."
                return Visit(session, root, "/", [], []).complain(413 if body else 414, limits)
            visit = Visit(session, root, request.scope["path"], _pairs(query), _pairs(body))
            try:
                return page(visit, **request.path_params)
            except tuple(_STATUS) as error:
                status = next(status for kind, status in _STATUS.items() if isinstance(error, kind))
                return visit.complain(status, str(error))

    return Route(path, endpoint, methods=[method])


def _pairs(encoded: bytes) -> Pairs:
    return parse_qsl(encoded.decode(errors="replace"), keep_blank_values=True)
