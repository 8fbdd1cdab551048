"""The one grader: from an expectation and an outcome, both of them data, to a verdict."""
