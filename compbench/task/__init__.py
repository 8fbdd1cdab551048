"""What a task is, how an instance of it is staged, and the desk that works out its expected result."""
