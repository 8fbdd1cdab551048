"""Reading a request's token and its body."""

from secrets import compare_digest
from typing import Annotated, TypeVar

from fastapi import Depends, HTTPException, Request
from fastapi.requests import HTTPConnection
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect

MAX_BODY = 256_000

Model = TypeVar("Model", bound=BaseModel)


async def _read_text(request: Request) -> str:
    """The content type is not trusted, since curl calls everything a form."""
    too_large = HTTPException(413, f"A body holds at most {MAX_BODY:,} bytes.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY:
                raise too_large
        return body.decode()
    except ClientDisconnect:
        raise HTTPException(400, "The body was cut short.") from None
    except UnicodeDecodeError:
        raise HTTPException(400, "The body is not UTF-8 text.") from None


Body = Annotated[str, Depends(_read_text)]


def from_json(model: type[Model], text: str) -> Model:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        faults = ((".".join(map(str, it["loc"])) or "body", it["msg"]) for it in error.errors()[:5])
        complaints = (f"{place}: {why.removeprefix('Value error, ')}" for place, why in faults)
        raise HTTPException(400, "; ".join(complaints)) from None


def bearer(request: HTTPConnection) -> str:
    """A browser never sends such a token by itself, so no other site's page can use it."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def has_token(request: HTTPConnection, token: str) -> bool:
    return compare_digest(bearer(request).encode(), token.encode())


def unauthorised(needed: str) -> HTTPException:
    message = f"This needs {needed}, in the header 'Authorization: Bearer <token>'."
    return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
