"""The tests of shifts. They know a role only through its declaration."""
