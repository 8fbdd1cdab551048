"""A judge that reads the text on the screen, and is small enough to be fitted on a CPU."""
