"""compbench as a task of Inspect, which finds `task.py` by entry point. docs/inspect.md describes it."""
