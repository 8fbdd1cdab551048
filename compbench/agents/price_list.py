"""The prices of hosted models, from the data that comes with genai-prices. Nothing is fetched."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Self
from urllib.parse import urlsplit

from compbench.agents.model import Model
from compbench.agents.usage import Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

_MOST_TOKENS = 10**15
_RENTED = re.compile(r"\.modal\.(run|direct)\b|/endpoints/\d")
"""Addresses at a provider behind which users run their own models, and pay by the hour."""


@dataclass(frozen=True)
class Tokens:
    """Counts that can be priced."""

    fresh: int
    """Those of the prompt that no cache had a part in."""
    cached: int
    written: int
    completion: int

    @classmethod
    def of(cls, usage: Usage) -> Self | None:
        """None if they were not counted, or cannot be true."""
        if usage.prompt_tokens is None or usage.completion_tokens is None:
            return None
        cached, written = usage.cached_tokens or 0, usage.cache_write_tokens or 0
        counts = (usage.prompt_tokens - cached - written, cached, written, usage.completion_tokens)
        return cls(*counts) if all(0 <= count < _MOST_TOKENS for count in counts) else None


@dataclass(frozen=True)
class Listing:
    source: str
    provider: "Provider"
    entry: "ModelInfo"
    terms: Mapping[str, str]
    """The fields of a request that may choose another price, such as its `service_tier`."""

    def of(self, tokens: Tokens, requests: int) -> float:
        """A sum is priced as requests of its mean size, so that it reaches no tier that they did not."""
        import genai_prices

        counts = {
            "input_tokens": tokens.fresh + tokens.cached + tokens.written,
            "cache_read_tokens": tokens.cached,
            "cache_write_tokens": tokens.written,
            "output_tokens": tokens.completion,
        }
        share = round(1 / Decimal(requests), 12)  # short enough for exact products, so that the parts add up
        mean = genai_prices.Usage(**{name: count * share for name, count in counts.items()})
        return float(self.entry.calc_price(mean, self.provider, price_context=self.terms).total_price / share)


@cache
def listing_of(model: Model) -> Listing | None:
    """The provider follows from the address alone: a name says nothing of who serves the model."""
    if not model.base_url.lower().startswith("https://") or _RENTED.search(model.base_url):
        return None
    from genai_prices import __version__  # slow to import, and a local server has no use for it
    from genai_prices.data import providers

    provider = next((each for each in providers if _serves(each, model.base_url)), None)
    if not (provider and (entry := provider.find_model(model.name, all_providers=providers))):
        return None
    rates = entry.get_prices(datetime.now(UTC))
    if rates.input_mtok is None or rates.output_mtok is None:  # the library would call those tokens free
        return None
    terms = {name: it for name, it in json.loads(model.extra_body or "{}").items() if isinstance(it, str)}
    return Listing(f"genai-prices {__version__}: {provider.id}/{entry.id}", provider, entry, terms)


def _serves(provider: "Provider", url: str) -> bool:
    """The library's patterns also fit a host that only begins like the provider's."""
    parts = urlsplit(url)
    origin = f"https://{parts.hostname}"
    found = re.match(provider.api_pattern, origin + parts.path)
    return bool(found and "." not in origin[found.end() :])
