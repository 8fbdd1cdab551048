"""What tokens cost."""

from pydantic import BaseModel


class Prices(BaseModel, frozen=True):
    """US dollars for a million tokens."""

    input: float
    output: float
