"""The oracles. They solve tasks from observations, by the same actions that any agent has."""

from compbench.work.brief import guard
from compbench.work.desk import Blocked
from compbench.work.instance import Assignment

from . import ticket
from .browser_desk import BrowserDesk
from .clerk import Clerk, Observation, Step


def solve(assignment: Assignment, observation: Observation, step: Step) -> None:
    """Play an episode to its end, from its first observation."""
    clerk = Clerk(assignment.company, observation, step)
    desk = BrowserDesk(clerk)
    own_ticket = ticket.take_up(clerk, assignment.protocol) if assignment.protocol else None
    try:
        assignment.perform(desk, guard(assignment.brief, assignment.briefing, clerk.has_seen))
    except Blocked as report:
        clerk.act("report_infeasible", str(report))
        return
    if own_ticket:
        ticket.close(desk, own_ticket)
    clerk.act("send_msg_to_user", desk.last_word)
