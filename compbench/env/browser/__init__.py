"""Chromium, driven over the DevTools protocol, with BrowserGym's actions and observations."""

from typing import TYPE_CHECKING, Literal

from .origin import ORIGIN
from .protocol import BrowserError

if TYPE_CHECKING:
    from .window import Window

__all__ = ["ORIGIN", "BrowserError", "Observe", "Window"]

Observe = Literal["full", "text", "screenshot"]


def __getattr__(name: str) -> object:
    # Window brings in BrowserGym and NumPy, which finding or installing a browser should not wait for.
    if name == "Window":
        from .window import Window

        return Window
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
