"""The environment for an agent that brings its own browser."""

from compbench.env.actions import Action, ActionError
from compbench.env.environment import Environment
from compbench.env.episode import ServedEpisode
from compbench.env.stepping import Observation


class Windowless(Environment):
    """It takes messages only. Endings, replies and the step limit are those of any other episode."""

    def _open(self, episode: ServedEpisode) -> None:
        pass

    def _act(self, action: Action) -> None:
        raise ActionError(
            "You work in your own browser. The only actions here are send_msg_to_user and report_infeasible."
        )

    def _sight(self) -> Observation:
        return {}
