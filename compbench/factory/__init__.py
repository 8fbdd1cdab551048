"""The task factory: it plans graphs from their deliverables, writes their documents, and repairs them."""
