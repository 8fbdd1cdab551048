"""Episodes as Harbor's tasks, and Harbor's jobs as run folders. None of it imports Harbor."""
