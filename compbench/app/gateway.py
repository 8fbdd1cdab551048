"""The application's front door, which decides whose session a request belongs to."""

import re
import secrets
from dataclasses import dataclass
from importlib.resources import files
from urllib.parse import parse_qsl, quote, unquote, urlencode

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from compbench.app.pages import router_of
from compbench.app.session import Session
from compbench.app.visit import ENDED, enter

COOKIE = "session"

_PREFIX = re.compile(r"/s/([\w-]+)(?=/|$)")
_MEDIA = {"css": "text/css", "js": "text/javascript"}
STATIC = {
    f"/static/{file.name}": Response(
        file.read_bytes(),
        media_type=_MEDIA[file.name.rpartition(".")[2]],
        headers={"Cache-Control": "max-age=3600"},
    )
    for file in (files(__package__) / "static").iterdir()
}


def root_of(key: str) -> str:
    return f"/s/{key}"


def canonical(address: str) -> str:
    """Browsers and the application spell one address in several ways."""
    path, _, query = address.partition("?")
    pairs = urlencode(parse_qsl(query, keep_blank_values=True))
    return f"/{quote(unquote(path).lstrip('/'))}?{pairs}".removesuffix("?")


class Gateway:
    """Sessions are told apart by path, since cookies ignore ports and are shared between tabs.

    compbench's own browser has a cookie jar for each episode, and sends the key in a cookie instead,
    so that its URLs are the same in every episode.
    """

    def __init__(self) -> None:
        self._sessions: dict[str, Session] = {}

    def admit(self, session: Session) -> str:
        """Start serving a session, and return its unguessable key."""
        key = secrets.token_urlsafe(16)
        self._sessions[key] = session
        return key

    def dismiss(self, key: str) -> None:
        self._sessions.pop(key, None)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        prefix = _PREFIX.match(scope["path"])
        root, key = (prefix[0], prefix[1]) if prefix else ("", Request(scope).cookies.get(COOKIE, ""))
        handler: ASGIApp
        if scope["path"] in STATIC:
            handler = STATIC[scope["path"]]
        elif session := self._sessions.get(key):
            handler = router_of(session.world.company.domains)
            scope = enter(scope, session, root)
        else:
            handler = ENDED
        await handler(scope, receive, send)


@dataclass(frozen=True)
class Asked:
    """A whole request. Its path is the part after the session's site."""

    method: str
    path: str
    query: bytes
    body: bytes


async def respond(session: Session, site: str, asked: Asked) -> Response:
    """For a server that keeps an account of requests. It never waits, so they take effect in that order."""
    sent: list[Message] = []

    async def receive() -> Message:
        return {"type": "http.request", "body": asked.body}

    async def send(message: Message) -> None:
        sent.append(message)

    scope = {"type": "http", "method": asked.method, "path": site + asked.path, "headers": []}
    entered = enter(scope | {"query_string": asked.query}, session, site)
    await router_of(session.world.company.domains)(entered, receive, send)
    start, *parts = sent
    headers = {name.decode(): value.decode() for name, value in start["headers"]}
    return Response(b"".join(part["body"] for part in parts), start["status"], headers)
