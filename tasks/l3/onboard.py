from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.onboard import CHECKS
from ..l2.onboard import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Onboarding for {hire.first_name} {hire.last_name}",
        """
        Hi,
        {hire.first_name} {hire.last_name} joins {department} on {start}. The job title is "{title}".
        They will be based in the {office} and report to {manager}.
        HR has reserved the user ID {hire.user_id}.
        Once ordered, their laptop will have the serial number {serial} and the asset tag {tag}.
        Could you do the usual onboarding? The protocol is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "New hire to onboard in {department}",
        """
        The contract is signed, so please run the onboarding protocol from the knowledge base.
        Name: {hire.first_name} {hire.last_name} (user ID {hire.user_id})
        Job: {title}, in {department}
        Manager: {manager}
        Office: {office}
        First day: {start}
        For the laptop, use asset tag {tag} and serial number {serial}.
        {requester}
        """,
    ),
    Ticket(
        "Please onboard our new starter",
        """
        Hello,
        Good news: {hire.first_name} {hire.last_name} has accepted the "{title}" job in {department}.
        The first day is {start}, in the {office}, with {manager} as manager.
        Their user ID should be {hire.user_id}.
        Purchasing gave me {tag} as the laptop's tag and {serial} as its serial number.
        I never remember the steps, but the knowledge base has them.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("onboard"), draw_rules), CHECKS)
