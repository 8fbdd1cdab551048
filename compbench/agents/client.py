"""The `openai` client for a model's server. It does all the retrying, and is told here what is worth it."""

import os
import socket
import ssl
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from functools import cache, partial
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, unquote, urlsplit
from urllib.request import proxy_bypass

from compbench.agents.faults import Fault
from compbench.agents.model import QUERY_OF, TRIES, Model, ModelRefusal, without_key
from compbench.agents.replies import failure_in

if TYPE_CHECKING:
    from openai import OpenAI

FAILURE = "compbench.failure"
"""The extension of a failed response that holds its `Failure`."""
_CLIENTS_WAIT = 60
"""The longest Retry-After that every release of the client honours."""
_LONGEST_WAIT = 900


@cache
def client_for(model: Model) -> "OpenAI":
    from openai import OpenAI  # slow to import, and most runs have no use for it

    # Local servers need no key, but the client insists on one.
    key = os.environ.get(model.options.key, "").strip() or "none"
    if not (key.isascii() and key.isprintable()):
        raise ModelRefusal(
            f"{model.options.key} has a character that no key has, perhaps an invisible one. Set it again."
        )
    address, _, stored = model.base_url.partition("?")
    query = dict(parse_qsl(f"{stored}&{_secret_query(model)}", keep_blank_values=True))
    is_azure = "api-version" in query
    return OpenAI(
        base_url=address,
        api_key=key,
        default_query=query,
        default_headers={"api-key": key} if is_azure else None,
        timeout=model.timeout,
        max_retries=TRIES - 1,
        # A redirect to another host would take Azure's header along.
        http_client=_http_client(urlsplit(address).hostname or "", follow_redirects=not is_azure),
    )


def quotable(model: Model, error: str) -> str:
    """A server's words in one short line, without the key or any value of the query."""
    values = [pair.rpartition("=")[2] or pair for pair in _secret_query(model).split("&")]
    error = without_key(error)
    for value in sorted({*values, *map(unquote, values)}, key=len, reverse=True):
        error = error.replace(value, "<query>") if len(value) > 3 else error
    return " ".join(error.split())[:400]


def _secret_query(model: Model) -> str:
    return os.environ.get(QUERY_OF[model.options.key], "")


def _http_client(host: str, follow_redirects: bool) -> Any:
    from openai import DefaultHttpxClient

    client = partial(
        DefaultHttpxClient, event_hooks={"response": [_advise]}, follow_redirects=follow_redirects
    )
    if _is_this_machine(host) or proxy_bypass(host):
        # Blind to the environment, the client would miss SSL_CERT_FILE too, which OpenSSL reads by itself.
        return client(trust_env=False, verify=ssl.create_default_context())
    try:
        return client()
    except ImportError:
        remedy = "A SOCKS proxy needs `pip install socksio`."
    except OSError as error:
        raise ModelRefusal(f"SSL_CERT_FILE names no certificates that can be read: {error}") from None
    except Exception:  # noqa: BLE001  (its class depends on the release, and it quotes the proxy's password)
        remedy = "A proxy is like http://HOST:PORT."
    names = sorted(name for name in os.environ if name.lower().endswith("_proxy"))
    raise ModelRefusal(
        f"The proxy in {' or '.join(names)} cannot be used. {remedy} Or put {host} in NO_PROXY."
    )


def _is_this_machine(host: str) -> bool:
    with suppress(OSError):  # 127.1 is an address too
        host = socket.inet_ntoa(socket.inet_aton(host.removeprefix("::ffff:")))
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"


def _advise(response: Any) -> None:
    """The client goes by the status and the headers, but it is the body that says whose fault it was."""
    response.read()
    if not (failure := failure_in(response.status_code, response.text)):
        return
    response.status_code, response.extensions[FAILURE] = failure.status, failure
    wait = _retry_after(response.headers.get("retry-after", ""))
    if failure.fault != Fault.SERVER or wait > _LONGEST_WAIT:
        response.headers["x-should-retry"] = "false"
    elif wait > _CLIENTS_WAIT:
        time.sleep(wait - _CLIENTS_WAIT)
        response.headers["retry-after"] = str(_CLIENTS_WAIT)
        response.headers.pop("retry-after-ms", None)


def _retry_after(header: str) -> float:
    with suppress(ValueError):
        return float(header)
    return mktime_tz(date) - time.time() if (date := parsedate_tz(header)) else 0
