"""Tool mode: the same worlds, permissions and grader, through typed calls in place of pages."""
