"""What these pages and the viewer's share: templates, headers and an address that cannot be guessed."""

import re
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager

from fastapi import APIRouter, FastAPI
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from compbench.app.server import Server
from compbench.grading.ending import CLOSING
from compbench.task.instance import Instance


def _lines(goal: str) -> list[tuple[str, str, str]]:
    """Each line's indent, list marker and text, less the closing paragraph: people have buttons for that."""
    return re.findall(r"^( *)(- |\d+\. )?(.+)", goal.removesuffix(CLOSING), re.MULTILINE)


LOADER = PackageLoader(__package__)
TEMPLATES = Environment(
    loader=LOADER, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.filters["lines"] = _lines


def page(template: str, instance: Instance, **context: object) -> HTMLResponse:
    return render(
        TEMPLATES.get_template(template),
        goal=instance.goal,
        name=f"{instance.task.id}, seed {instance.seed}",
        company=instance.world.company,
        **context,
    )


def render(template: Template, **context: object) -> HTMLResponse:
    nonce = secrets.token_urlsafe(16)
    policy = (
        f"default-src 'self' 'nonce-{nonce}'; style-src 'unsafe-inline'; img-src 'self' data:; frame-src *"
    )
    headers = {
        "Cache-Control": "no-store",
        "Content-Security-Policy": policy,
        "Referrer-Policy": "no-referrer",
    }
    return HTMLResponse(template.render(nonce=nonce, **context), headers=headers)


@contextmanager
def published(routes: APIRouter) -> Iterator[str]:
    """Serve the routes on loopback, under a secret that keeps other sites from reaching them."""
    site, root = FastAPI(openapi_url=None), f"/{secrets.token_urlsafe(16)}"
    site.include_router(routes, prefix=root)
    with closing(Server(site)) as server:
        yield f"{server.url}{root}/"
