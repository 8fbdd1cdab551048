"""What a task is, how an instance of it is staged, and how an episode is graded."""
