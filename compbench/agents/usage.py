"""What a model's reply used up."""

from pydantic import BaseModel


class Usage(BaseModel, frozen=True):
    """The tokens are None if the server does not count them."""

    prompt_tokens: int | None
    completion_tokens: int | None
    seconds: float
    cached_tokens: int | None = None
    """Those of the prompt that were read from a cache."""
    cache_write_tokens: int | None = None
    """Those of the prompt that were written to one."""
    cost: float | None = None
    """In US dollars."""
