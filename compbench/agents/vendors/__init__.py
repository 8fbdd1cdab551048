"""Models that play through their vendor's own interface, and its own SDK."""
