"""The job as a careful analyst does it, in the verbs of a desk. It is told no twist."""
