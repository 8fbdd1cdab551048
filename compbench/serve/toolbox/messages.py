"""The tools that speak to the requester. They have the names that every goal gives them."""

from pydantic import Field

from compbench.env.tools.tool import Text
from compbench.serve.schemas import View
from compbench.serve.toolbox.browser_tool import BrowserTool, Player


class SendMessage(BrowserTool, frozen=True):
    """Write to the person who made the request. "DONE" or "ANSWER: <value>" ends the episode, and the work
    is graded once, as it then stands. Any other message gets a reply."""

    text: Text = Field(description="The message.")

    def run(self, player: Player) -> str:
        player.do("send_msg_to_user", self.text)
        return _reply(player.view)


class ReportInfeasible(BrowserTool, frozen=True):
    """End the episode because the work cannot be done. If the reason reads two ways, the requester asks once
    which you mean."""

    reason: Text = Field(description="What blocks the work.")

    def run(self, player: Player) -> str:
        player.do("report_infeasible", self.reason)
        return _reply(player.view)


def _reply(view: View) -> str:
    assert view.chat
    return f"The requester replies: {view.chat[-1].message}"
