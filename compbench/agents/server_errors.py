"""Whose fault a server's error is. Servers agree on few codes, so mostly their words must tell."""

import re
from enum import Enum


class Defect(Enum):
    """Why a reply is of no use, through no fault of the server's. The model is told in these words."""

    CUT_OFF = "The reply was cut off at its length limit."
    EMPTY = "The reply was empty, or only a thought."
    REFUSED = "The reply was a refusal."
    FILTERED = "The server's content filter blocked the request or the reply."
    MALFORMED = "The server could not parse the reply."
    REJECTED = "The server rejected the request."


class Fault(Enum):
    """Each value is the remedy, with a model's `Options` to fill in."""

    SERVER = ""
    OVERFLOW = "{less}."
    ALLOWANCE = "The account allows no request of this size. {less}."
    CREDIT = "Add credit to the account, and repeat the command."
    KEY = "Set {key} to a valid key."
    ACCESS = "Check that {key} may use this model."
    ADDRESS = "Check {model}, and that {url} ends as the server's documents say, usually in /v1."
    PROXY = "Give the proxy's user and password in its variable, such as HTTP_PROXY."
    REQUEST = "Check {model}, {form}."
    PROTOCOL = "The server does not take its own replies back as it gave them. Check {model} and {url}."
    LIMIT_NAME = "It takes neither max_tokens nor max_completion_tokens. Check {model}."


# The first kind to match counts. An error that quotes the model's output may hold any words, so it is first.
_WORDINGS: dict[Defect | Fault, tuple[str, ...]] = {
    Defect.MALFORMED: (
        "tool_use_failed|failed_generation",  # Groq
        "error parsing tool call",  # Ollama
        "failed to parse (tool call|input at pos)|model produced output that does not match",  # llama.cpp
        "model produced invalid content",  # OpenAI, Azure
        "could not parse (region|after dialect)|python-call-list:|transform placeholder",  # transformers
    ),
    Fault.CREDIT: (
        "insufficient_quota|billing_not_active|billing_hard_limit",  # OpenAI
        "credit balance is too low",  # Anthropic
    ),
    Fault.ALLOWANCE: ("request too large for .{0,200}per (min|day)",),  # OpenAI, Groq
    Fault.KEY: ("invalid_api_key", "api key (not valid|expired)"),  # OpenAI, Gemini
    Fault.SERVER: ("rate.?limit|throttl|please wait|overloaded", "model (has crashed|(is )?unloaded)"),
    Fault.OVERFLOW: (
        "context (length|window|limit)|context_length_exceeded",  # OpenAI, vLLM, Mistral, LM Studio and more
        "exceeds the available context size",  # llama.cpp
        "(prompt|input) (is )?too long|string_above_max_length",  # Anthropic, Bedrock, Ollama, OpenAI
        "input token count.{0,40}exceeds",  # Gemini
        "maximum prompt length|maximum model length",  # xAI, vLLM
        "reduce the length of the messages",  # Groq
        "max_new_tokens\\W+must be",  # Text Generation Inference, Together
        "too many (input )?tokens|exceeded model token limit",  # Cohere, Kimi
    ),
    Fault.LIMIT_NAME: ("max_tokens\\W+is not supported|use\\W+max_completion_tokens",),  # OpenAI, Azure
    Defect.CUT_OFF: ("output limit was reached",),  # OpenAI, Azure
    Defect.FILTERED: (
        "content.(filter(?!_error)|management policy|policy.violation)",  # Azure, Anthropic, OpenRouter
        "violating our usage policy|safety system",  # OpenAI
        "flagged_input|requires moderation",  # OpenRouter
    ),
    Fault.PROTOCOL: (
        "missing a\\W+thought_signature",  # Gemini
        "reasoning_content.{0,40}(must be passed back|is missing)",  # DeepSeek, Kimi
        "property\\W+\\w+\\W+is unsupported",  # Groq
    ),
}
_STATUSES = {
    **dict.fromkeys((400, 422), Fault.REQUEST),
    **dict.fromkeys((301, 302, 307, 308, 404, 405, 410), Fault.ADDRESS),
    401: Fault.KEY,
    402: Fault.CREDIT,
    403: Fault.ACCESS,
    407: Fault.PROXY,
    413: Fault.OVERFLOW,
}


def fault_of(status: int, error: str) -> Defect | Fault:
    worded = (kind for kind, ways in _WORDINGS.items() if re.search("|".join(ways), error, re.IGNORECASE))
    if status == 429:  # a limit on tokens a minute is often worded as an overflow is
        return next((kind for kind in worded if kind in (Fault.CREDIT, Fault.ALLOWANCE)), Fault.SERVER)
    if status in (401, 402, 404, 503, 504):
        return _STATUSES.get(status, Fault.SERVER)
    return next(worded, _STATUSES.get(status, Fault.SERVER))
