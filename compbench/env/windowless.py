"""The environment for an agent that brings its own browser."""

from compbench.env.actions import Action, ActionError
from compbench.env.environment import Environment, Observation
from compbench.env.episode import Episode


class Windowless(Environment):
    """It takes messages only. Endings, replies and the step limit are those of any other episode."""

    def _open_window(self, episode: Episode) -> None:
        pass

    def _act(self, action: Action) -> None:
        raise ActionError(
            "You work in your own browser. The only actions here are send_msg_to_user and report_infeasible."
        )

    def _page(self) -> Observation:
        return {}
