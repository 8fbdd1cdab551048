"""Bearer tokens. A browser never sends one by itself, so no other site's page can use them."""

from secrets import compare_digest

from fastapi import HTTPException
from fastapi.requests import HTTPConnection


def bearer(request: HTTPConnection) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def bears(request: HTTPConnection, token: str) -> bool:
    return compare_digest(bearer(request).encode(), token.encode())


def unauthorised(needed: str) -> HTTPException:
    message = f"This needs {needed}, in the header 'Authorization: Bearer <token>'."
    return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
