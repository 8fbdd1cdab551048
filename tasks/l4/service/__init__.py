"""A day on the IT service desk: find the cause of each call, and do all the work that it leads to."""

from compbench.authoring import Role
from compbench.domains.support import queue, work_orders
from compbench.domains.workplace.handovers import ARRIVAL

from .answers import answer, is_question
from .check import check
from .clerk.decide import decide
from .clerk.reading import rules_at
from .clerk.second_looks import reopened_after, reopened_by
from .clerk.shortcuts import SHORTCUTS
from .events import EVENTS
from .filler import open_case, set_up
from .twists import TWISTS
from .wording import WORDS

ROLE = Role(
    name="service",
    domains=("workplace", "support"),
    goals=WORDS.wordings["goal"],
    handbook="service desk handbook",
    mailbox="service desk",
    queue=queue,
    phrasebook=WORDS,
    set_up=set_up,
    open_case=open_case,
    twists=TWISTS,
    events=EVENTS,
    arrival=ARRIVAL,
    asks=is_question,
    answer=answer,
    parts=frozenset(action.name for action in work_orders.ACTIONS),
    rules=rules_at,
    decide=decide,
    reopened_by=reopened_by,
    reopened_after=reopened_after,
    check=check,
    shortcuts=SHORTCUTS,
)
