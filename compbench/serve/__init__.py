"""Episodes over HTTP, for agents in any language or framework."""
