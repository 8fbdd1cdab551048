"""The task factory: it plans graphs backward from a deliverable, writes their papers, probes and repairs."""
