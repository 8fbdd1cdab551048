"""Models that play through their vendor's own interface, and its own SDK."""

from compbench.agents.vendors.interfaces import play

__all__ = ["play"]
