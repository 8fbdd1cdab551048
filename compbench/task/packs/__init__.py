"""Tasks that are data: a graph of what depends on what, and the papers that carry its premises."""
