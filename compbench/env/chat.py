"""The conversation with the requester, as BrowserGym keeps it, without a window."""

import time
from typing import Any


class Chat:
    def __init__(self, goal: str) -> None:
        self.messages: list[dict[str, Any]] = []
        self.add_message("assistant", "Hello. What would you like me to do?")
        self.add_message("user", goal)

    def add_message(self, role: str, msg: str) -> None:
        # Harnesses post "info" messages for a window to show, and BrowserGym keeps those from the agent.
        if role != "info":
            self.messages.append({"role": role, "timestamp": time.time(), "message": msg})
