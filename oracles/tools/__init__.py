"""The oracle in tool mode."""
