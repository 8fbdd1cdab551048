"""Studies in which people do the tasks, in their own browsers and under the same grader."""
