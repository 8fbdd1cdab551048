"""The one place that the browser can reach."""

from urllib.parse import urljoin, urlsplit

HOST = "app.test"
ORIGIN = f"http://{HOST}"


def resolver_rules(port: int) -> str:
    """Send the origin to the application's port and refuse every other host, IP literals included."""
    return f"MAP {HOST}:80 127.0.0.1:{port}, MAP * ~NOTFOUND"


def within_origin(address: str) -> str | None:
    """The full URL of an address in the application, or None if it could lead anywhere else."""
    # Browsers read a backslash as a slash and skip control characters; Python's parser does not.
    if "\\" in address or not address.isprintable():
        return None
    try:
        url = urlsplit(urljoin(f"{ORIGIN}/", address.strip()))
    except ValueError:
        return None
    if url.scheme != "http" or url.netloc.lower() not in (HOST, f"{HOST}:80"):
        return None
    return url._replace(netloc=HOST).geturl()
