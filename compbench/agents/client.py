"""Asking a model. What comes of it is a reply, or an error that says whose fault it was.

The `openai` client does all the retrying, and is told here what is worth it.
"""

import json
import os
import socket
import ssl
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from functools import cache, partial
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import parse_qsl, unquote, urlsplit
from urllib.request import proxy_bypass

from compbench.agents.keys import QUERY_OF, without_key
from compbench.agents.model import TRIES, Model, ModelRefusal, without_thought
from compbench.agents.response_bodies import Failure, Reply, failure_in, reply_of
from compbench.agents.server_errors import Defect, Fault
from compbench.agents.usage import Usage
from compbench.errors import ContextOverflow, ServerError

if TYPE_CHECKING:
    from openai import OpenAI

_FAILURE = "compbench.failure"
"""The extension of a failed response that holds its `Failure`."""
_CLIENTS_WAIT = 60
"""The longest Retry-After that every release of the client honours."""
_LONGEST_WAIT = 900

Judge = Callable[[int, str], Failure | None]
"""Tells from a response's status and body whether it failed, and by whose fault."""

_reasoners: set[Model] = set()
"""Those that have refused `max_tokens`. It is tried first, as many servers silently ignore the newer name."""


def ask(model: Model, messages: Sequence[Any], proven: bool = False, tools: Sequence[Any] = ()) -> Reply:
    """The model answers once, however badly. Only what is the server's fault is tried again.

    Once a reply has `proven` the settings, a request can only be rejected for what the model has done since.
    """
    started = time.monotonic()
    response = _post(model, messages, tools)
    seconds = round(time.monotonic() - started, 3)
    if not isinstance(response, Failure):
        return reply_of(response, seconds)
    if response.fault == Fault.LIMIT_NAME and model not in _reasoners:
        _reasoners.add(model)
        return ask(model, messages, proven, tools)
    return reply_after(model, response, proven, seconds)


def reply_after(model: Model, failure: Failure, proven: bool, seconds: float) -> Reply:
    """A failure of the model's own making is a reply of no use. Any other is raised."""
    fault, cause = failure.fault, _quotable(model, failure.error)
    if fault == Fault.REQUEST and proven:
        fault = Defect.REJECTED
    if isinstance(fault, Defect):
        return Reply("", Usage(prompt_tokens=0, completion_tokens=0, seconds=seconds), (), fault, cause)
    cause, remedy = f"{failure.status} {cause}".strip(), fault.value.format_map(model.options._asdict())
    if fault == Fault.SERVER:
        raise ServerError(f"{model.base_url} keeps failing: {cause}")
    if fault == Fault.OVERFLOW:
        raise ContextOverflow(f"The prompt is too long for {model.name} ({cause}). {remedy}")
    raise ModelRefusal(f"{model.base_url} refuses the request ({cause}). {remedy}")


def refuse_a_second_rejection(model: Model, last: Reply | None, reply: Reply) -> None:
    """One rejected request may be the model's doing, and two in a row are not."""
    if last and last.defect == reply.defect == Defect.REJECTED:
        raise ServerError(f"{model.base_url} keeps rejecting the request: {reply.cause}")


def consult(model: Model, messages: Sequence[Any], proven: bool = False) -> Reply:
    """For a model that plays no episode. If the prompt overflows, it was the wrong model to choose."""
    try:
        return ask(model, messages, proven)
    except ContextOverflow as overflow:
        raise ModelRefusal(str(overflow)) from None


class Blocked(ServerError):
    """The model or its server will not answer what was written."""


def answer(model: Model, messages: Sequence[Any], proven: bool = False) -> str:
    """The whole text of a model that is not under test, and so is asked again if it gives none."""
    for _ in range(TRIES):
        reply = consult(model, messages, proven)
        if reply.defect in (Defect.REFUSED, Defect.FILTERED, Defect.REJECTED):
            raise Blocked(f"{model.name} gives no answer. {reply.defect.value} {reply.cause}".strip())
        if not reply.defect and (text := without_thought(reply.text)):
            return text
    defect = reply.defect or Defect.EMPTY
    raise ServerError(f"{model.name} was asked {TRIES} times. {defect.value} Check {model.options.model}.")


def _post(model: Model, messages: Sequence[Any], tools: Sequence[Any]) -> str | Failure:
    import openai  # slow to import, and most runs have no use for it

    # The client's oldest releases have no arguments of these names.
    limit = "max_completion_tokens" if model in _reasoners else "max_tokens"
    more: dict[str, Any] = {limit: model.reply_tokens}
    more |= {"reasoning_effort": model.reasoning_effort} if model.reasoning_effort else {}
    more |= json.loads(model.extra_body or "{}")
    optional = {"temperature": model.temperature, "tools": tools or None}
    request: dict[str, Any] = {name: value for name, value in optional.items() if value is not None}
    request |= {"model": model.name, "messages": messages}
    completions = _client_for(model).chat.completions.with_raw_response
    try:
        return str(completions.create(**request, extra_body=more).text)
    except openai.APIError as error:
        return failure_behind(model, error)


def failure_behind(model: Model, error: Exception) -> Failure:
    """What the server said, from the error of a vendor's client. If it said nothing, it is at fault."""
    if (response := getattr(error, "response", None)) is not None and _FAILURE in response.extensions:
        return cast(Failure, response.extensions[_FAILURE])
    cause = _quotable(model, f"{error} {error.__cause__ or ''}")
    raise ServerError(f"{model.base_url} keeps failing: {cause}") from None


@cache
def _client_for(model: Model) -> "OpenAI":
    from openai import DefaultHttpxClient, OpenAI  # slow to import, and most runs have no use for it

    return OpenAI(**connection(model, DefaultHttpxClient, failure_in))


def connection(model: Model, http_client: Callable[..., Any], judge: Judge) -> dict[str, Any]:
    """The arguments for OpenAI's client or Anthropic's, given that package's class of HTTP client."""
    # Local servers need no key, but the client insists on one.
    key = os.environ.get(model.options.key, "").strip() or "none"
    if not (key.isascii() and key.isprintable()):
        flaw = "has a character that no key has, perhaps an invisible one"
        raise ModelRefusal(f"{model.options.key} {flaw}. Set it again.")
    address, _, stored = model.base_url.partition("?")
    query = dict(parse_qsl(f"{stored}&{_secret_query(model)}", keep_blank_values=True))
    is_azure = "api-version" in query
    hooks = {"response": [partial(_advise, judge)]}
    # A redirect to another host would take Azure's header along.
    client = partial(http_client, event_hooks=hooks, follow_redirects=not is_azure)
    return {
        "base_url": address,
        "api_key": key,
        "default_query": query,
        "default_headers": {"api-key": key} if is_azure else None,
        "timeout": model.timeout,
        "max_retries": TRIES - 1,
        "http_client": _http_client(client, urlsplit(address).hostname or ""),
    }


def _quotable(model: Model, error: str) -> str:
    """A server's words in one short line, without the key or any value of the query."""
    values = [pair.rpartition("=")[2] or pair for pair in _secret_query(model).split("&")]
    error = without_key(error)
    for value in sorted({*values, *map(unquote, values)}, key=len, reverse=True):
        error = error.replace(value, "<query>") if len(value) > 3 else error
    return " ".join(error.split())[:400]


def _secret_query(model: Model) -> str:
    return os.environ.get(QUERY_OF[model.options.key], "")


def _http_client(client: Callable[..., Any], host: str) -> Any:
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
    names = " or ".join(sorted(name for name in os.environ if name.lower().endswith("_proxy")))
    raise ModelRefusal(f"The proxy in {names} cannot be used. {remedy} Or put {host} in NO_PROXY.")


def _is_this_machine(host: str) -> bool:
    with suppress(OSError):  # 127.1 is an address too
        host = socket.inet_ntoa(socket.inet_aton(host.removeprefix("::ffff:")))
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host.rstrip(".").rpartition(".")[2] == "localhost"


def _advise(judge: Judge, response: Any) -> None:
    """The client goes by the status and the headers, but it is the body that says whose fault it was."""
    response.read()
    if not (failure := judge(response.status_code, response.text)):
        return
    response.status_code, response.extensions[_FAILURE] = failure.status, failure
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
