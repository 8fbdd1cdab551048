"""A day on the access desk: requests for access, and joiners, movers and leavers."""

from compbench.authoring import Role
from compbench.domains.access import queue
from compbench.domains.access.actions import PARTS
from compbench.domains.workplace.handovers import ARRIVAL

from .answers import answer, is_question
from .approvers import APPROVERS
from .check import check
from .clerk.decide import decide
from .clerk.policy import rules
from .clerk.second_looks import reopened_after, reopened_by
from .clerk.shortcuts import SHORTCUTS
from .events import EVENTS
from .filler import open_case, set_up
from .instructions import INSTRUCTIONS
from .twists import TWISTS
from .unannounced import UNANNOUNCED
from .wording import WORDS

ROLE = Role(
    name="access",
    domains=("workplace", "access"),
    goals=WORDS.wordings["goal"],
    handbook="access management handbook",
    mailbox="access desk",
    queue=queue,
    parts=PARTS,
    phrasebook=WORDS,
    without_articles=("Service account credentials",),
    set_up=set_up,
    open_case=open_case,
    twists=TWISTS,
    events=(*EVENTS, *UNANNOUNCED, *APPROVERS, *INSTRUCTIONS),
    arrival=ARRIVAL,
    asks=is_question,
    answer=answer,
    rules=rules,
    decide=decide,
    reopened_by=reopened_by,
    reopened_after=reopened_after,
    check=check,
    shortcuts=SHORTCUTS,
)
