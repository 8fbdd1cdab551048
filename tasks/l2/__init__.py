"""Workflows, one family a file, with the explicit steps that they are given at L2."""
