"""Scores, intervals and comparisons from run folders. docs/report.md gives the methods."""
