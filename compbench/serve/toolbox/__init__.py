"""An episode as a set of tools, for MCP and for harnesses that call tools in their own process."""

from compbench.serve.toolbox.calling import Answer, call, goal_of
from compbench.serve.toolbox.catalogue import Declaration, tools_for

__all__ = ["Answer", "Declaration", "call", "goal_of", "tools_for"]
