BENCHMARK_VERSION = 2
"""Rises with any change that alters an instance or a verdict."""
