"""The audit: the ways in which a benchmark's scores go wrong, tried on real instances."""
