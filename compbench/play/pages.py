"""What the pages for people share: templates, headers and an address that cannot be guessed."""

import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse
from starlette.routing import Mount, Router
from starlette.types import ASGIApp

from compbench.app.server import Server
from compbench.grading.ending import CLOSING
from compbench.play.cases import turns

_POLICY = "default-src 'self' 'nonce-{}'; style-src 'unsafe-inline'; img-src 'self' data:; frame-src *"
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}


class Templates:
    """A package's templates, which may extend and include those of this one."""

    def __init__(self, package: str, **filters: Callable[..., object]) -> None:
        loader = ChoiceLoader([PackageLoader(package), PackageLoader(__package__)])
        self._jinja = Environment(
            loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        self._jinja.filters.update(filters, lines=_lines, turns=turns)

    def page(self, name: str, status: int = 200, /, **context: object) -> HTMLResponse:
        nonce = secrets.token_urlsafe(16)
        html = self._jinja.get_template(f"{name}.html").render(nonce=nonce, **context)
        return HTMLResponse(html, status, _HEADERS | {"Content-Security-Policy": _POLICY.format(nonce)})


def _lines(goal: str) -> list[tuple[str, str, str]]:
    """Each line's indent, list marker and text, less the closing paragraph: people have buttons for that."""
    request, _, limit = goal.partition(CLOSING)
    return re.findall(r"^( *)(- |\d+\. )?(.+)", request + limit.lstrip(), re.MULTILINE)


page = Templates(__package__).page


@contextmanager
def published(site: ASGIApp) -> Iterator[str]:
    """Serve a site on loopback, under a secret that keeps other sites from reaching it."""
    root = f"/{secrets.token_urlsafe(16)}"
    with closing(Server(Router([Mount(root, site)]))) as server:
        yield f"{server.url}{root}/"
