"""The job itself, in the verbs of a desk. It is told no twist."""
