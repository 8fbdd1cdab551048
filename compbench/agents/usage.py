"""What a model's replies used up."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from pydantic import BaseModel, Field

_Number = TypeVar("_Number", int, float)

SEVERAL = " + "
"""It joins the sources of a cost that has several."""


class Usage(BaseModel, frozen=True):
    """The tokens are None if the server does not count them."""

    prompt_tokens: int | None
    completion_tokens: int | None
    seconds: float
    cached_tokens: int | None = None
    """Those of the prompt that were read from a cache."""
    cache_write_tokens: int | None = None
    """Those of the prompt that were written to one."""
    cost: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """In US dollars. A step has one only if the agent or its server stated it."""
    priced_by: str | None = None
    """Where the cost came from, once it has been priced."""
    requests: int = Field(default=1, ge=1)
    """How many it is the sum of. Some prices rise with the size of a request."""

    @property
    def is_idle(self) -> bool:
        """As is a step that an earlier reply paid for."""
        return self.prompt_tokens == self.completion_tokens == 0 and not self.cost


def summed(usages: Iterable[Usage | None]) -> Usage | None:
    """None if none was told."""
    return _sum(told) if (told := list(filter(None, usages))) else None


def _sum(usages: Sequence[Usage]) -> Usage:
    busy = [usage for usage in usages if not usage.is_idle] or usages[:1]
    cost = _whole([usage.cost for usage in busy])
    sources = {source for usage in busy if usage.priced_by for source in usage.priced_by.split(SEVERAL)}
    return Usage(
        prompt_tokens=_whole([usage.prompt_tokens for usage in busy]),
        completion_tokens=_whole([usage.completion_tokens for usage in busy]),
        seconds=round(sum(usage.seconds for usage in usages), 3),
        cached_tokens=_where_told([usage.cached_tokens for usage in busy]),
        cache_write_tokens=_where_told([usage.cache_write_tokens for usage in busy]),
        cost=None if cost is None else round(cost, 12),
        priced_by=SEVERAL.join(sorted(sources)) if sources and cost is not None else None,
        requests=sum(usage.requests for usage in busy),
    )


def _whole(parts: Sequence[_Number | None]) -> _Number | None:
    """A sum with a part missing would pass for the whole, so it is left out."""
    return None if None in parts else sum(part for part in parts if part is not None)


def _where_told(counts: Sequence[int | None]) -> int | None:
    """Many servers speak of their cache only when it was used."""
    return None if set(counts) == {None} else sum(filter(None, counts))
