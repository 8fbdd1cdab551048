"""The oracles. They solve tasks from observations, by the same actions that any agent has."""

from compbench.work.brief import guard
from compbench.work.desk import Blocked
from compbench.work.instance import Assignment
from compbench.world.dice import Dice

from . import ticket
from .browser_desk import BrowserDesk
from .clerk import Clerk
from .hands import ByBid
from .mind import Mind, Observation, Step
from .pointing import ByCoordinates
from .slips import Slips


def solve(
    assignment: Assignment,
    observation: Observation,
    step: Step,
    mistakes: float = 0,
    coordinates: bool = False,
) -> None:
    """Play an episode to its end, from its first observation."""
    mind = Mind(observation, step)
    slips = Slips(mistakes, Dice(assignment.company.key, *(passage.text for passage in assignment.briefing)))
    clerk = Clerk(assignment.company, mind, ByCoordinates(mind) if coordinates else ByBid(mind), slips)
    desk = BrowserDesk(clerk)
    own_ticket = ticket.take_up(clerk, assignment.protocol) if assignment.protocol else None
    try:
        assignment.perform(desk, guard(assignment.brief, assignment.briefing, mind.has_seen))
    except Blocked as report:
        mind.finish("report_infeasible", str(report), "The work cannot be done as asked.")
        return
    if own_ticket:
        ticket.close(desk, own_ticket)
    mind.finish("send_msg_to_user", desk.last_word, "The work is done.")
