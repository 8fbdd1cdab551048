BENCHMARK_VERSION = 1
"""Rises with any change that alters an instance or a verdict."""
