"""Tasks that are data: a graph of what depends on what, and the documents that state its facts."""
