"""One step of any player."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Move:
    action: str
    reasoning: str = ""
    notes: str = ""
    """What the player will need once the page is gone."""
    slip: bool = False
    """A mistake made on purpose, so that a trace shows how to recover. It is never a training target."""
