"""The smallest agent: it claims to be done at once, and so scores 0."""

from collections.abc import Mapping
from typing import Any


class IdleAgent:
    def get_action(self, obs: Mapping[str, Any]) -> tuple[str, dict[str, str]]:
        return "send_msg_to_user('DONE')", {"think": f"Nothing to do on {obs['url']}."}
