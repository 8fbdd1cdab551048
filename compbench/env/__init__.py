"""The gymnasium environment, and the same tasks for a stock BrowserGym environment."""
