"""What tokens cost: what was stated, or else by the user's prices, or else by the price list."""

from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from compbench.agents.model import Model
from compbench.agents.price_list import Tokens, listing_of
from compbench.agents.usage import SEVERAL, Usage
from compbench.errors import UsageError

STATED, GIVEN = "stated", "--prices"
EXAMPLE = "input=3,output=15,cached_input=0.3,cache_write=3.75"

_MILLION = 1_000_000
_Price = Annotated[float, Field(ge=0, le=_MILLION)]


class Prices(BaseModel, frozen=True, extra="forbid"):
    """US dollars for a million tokens. Where those of the cache are None, that of the input holds."""

    input: _Price
    output: _Price
    cached_input: _Price | None = None
    cache_write: _Price | None = None

    def of(self, tokens: Tokens) -> float:
        read, write = (self.input if it is None else it for it in (self.cached_input, self.cache_write))
        prompt = tokens.fresh * self.input + tokens.cached * read + tokens.written * write
        return (prompt + tokens.completion * self.output) / _MILLION

    def __str__(self) -> str:
        return ",".join(f"{name}={price:g}" for name, price in self if price is not None)


def read_prices(text: str) -> Prices:
    pairs = [part.partition("=")[::2] for part in text.split(",")]
    named = {name.strip().replace("-", "_"): price.strip().removeprefix("$") for name, price in pairs}
    form = f"Give dollars for a million tokens, such as --prices {EXAMPLE}. The last two may be left out."
    if not all(named.values()) or len(named) < len(pairs):
        raise UsageError(f"In --prices, {text!r} does not name each price once. {form}")
    try:
        return Prices.model_validate(named)
    except ValidationError as error:
        flaw = error.errors()[-1]  # a misspelt name comes after the one that is therefore missing
        causes = {"missing": "is missing", "extra_forbidden": "is no kind of token"}
        cause = causes.get(flaw["type"], f"is no number from 0 to {_MILLION:,}")
        raise UsageError(f"In --prices, {flaw['loc'][0]!r} {cause}. {form}") from None


def priced(usage: Usage, prices: Prices | None, model: Model | None) -> Usage:
    """A usage as it was told, with its cost if that can be known."""
    cost, source = usage.cost, usage.priced_by or STATED
    if cost == 0 and (usage.prompt_tokens or usage.completion_tokens):
        cost = None  # which is what AgentLab and many a gateway state when they know no price
    if cost is None and (tokens := Tokens.of(usage)):
        if prices:
            cost, source = prices.of(tokens), GIVEN
        elif model and (listing := listing_of(model)):
            cost, source = listing.of(tokens, usage.requests), listing.source
    return usage.model_copy(update={"cost": cost, "priced_by": None if cost is None else source})


def repriced(usage: Usage, prices: Prices) -> Usage:
    """A sum at other prices, unless some of its cost was stated."""
    if STATED in (usage.priced_by or "").split(SEVERAL):
        return usage
    return priced(usage.model_copy(update={"cost": None}), prices, None)


def dollars(amount: float) -> str:
    """To the cent, or to three digits where those say more."""
    if not 0 < amount < 1:
        return f"${amount:,.2f}"
    places = 2 - int(f"{amount:.2e}".partition("e")[2])
    return f"${amount:.{places}f}".rstrip("0").ljust(len("$0.00"), "0")
