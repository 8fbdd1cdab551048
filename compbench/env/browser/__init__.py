"""Chromium, driven over the DevTools protocol, with BrowserGym's actions and observations."""

from typing import Literal

from .origin import ORIGIN
from .protocol import BrowserError

__all__ = ["ORIGIN", "VIEWPORT", "BrowserError", "Observe"]

VIEWPORT = (1280, 720)

Observe = Literal["full", "text", "screenshot"]
