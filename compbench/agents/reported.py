"""The tokens and money that a user's agent reports, under compbench's names, AgentLab's or its vendor's."""

import math
import sys
from collections.abc import Mapping
from functools import cache

from compbench.agents.usage import Usage

_PROMPT = ("prompt_tokens", "input_tokens")
_COMPLETION = ("completion_tokens", "output_tokens")
_CACHED = ("cached_tokens", "cache_read_input_tokens")
_WRITTEN = ("cache_write_tokens", "cache_creation_input_tokens")
_COST = ("effective_cost", "cost")
"""AgentLab's first allows for the cache, and is 0 for a vendor that it does not know."""

FIGURES = (*_PROMPT, *_COMPLETION, *_CACHED, *_WRITTEN, *_COST)


def usage_in(reported: Mapping[str, str], seconds: float) -> Usage | None:
    """Bookkeeping fails no episode. A figure that cannot be right is unknown, and the user is told."""
    if not reported:
        return None
    figures = {name: _number(name, text) for name, text in reported.items()}

    def count(*names: str) -> int | None:
        first = next((figures[name] for name in names if name in figures), None)
        return None if first is None else int(first)

    prompt, cached, written = count(*_PROMPT), count(*_CACHED), count(*_WRITTEN)
    if prompt is not None and "prompt_tokens" not in figures:  # Anthropic counts these beside its input
        prompt += (count("cache_read_input_tokens") or 0) + (count("cache_creation_input_tokens") or 0)
    if prompt is not None and (cached or 0) + (written or 0) > prompt:
        _complain("cached tokens", "they are a part of the prompt's, and cannot be more")
        cached = written = None
    return Usage(
        prompt_tokens=prompt,
        completion_tokens=count(*_COMPLETION),
        cached_tokens=cached,
        cache_write_tokens=written,
        cost=figures.get("effective_cost") or figures.get("cost", figures.get("effective_cost")),
        seconds=seconds,
    )


def _number(name: str, text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if 0 <= number < 1e15 and (name in _COST or number.is_integer()):
        return number
    _complain(name, f"it must be a {'' if name in _COST else 'whole '}number, of 0 or more")
    return None


@cache
def _complain(figure: str, rule: str) -> None:
    """Once in each worker."""
    print(f"The agent's report of {figure} is stored as unknown: {rule}.", file=sys.stderr)
