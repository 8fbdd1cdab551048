"""A day in accounts payable: pay, hold, query or refer each supplier's invoice."""

from compbench.authoring import Role
from compbench.domains.payables import queue
from compbench.domains.workplace.handovers import ARRIVAL

from .answers import answer, is_question
from .check import check
from .clerk.decide import decide, rules
from .clerk.second_looks import reopened_by
from .clerk.shortcuts import SHORTCUTS
from .deal import open_case
from .events import EVENTS
from .filler import set_up
from .twists import TWISTS
from .wording import WORDS

ROLE = Role(
    name="payables",
    domains=("workplace", "payables"),
    goals=WORDS.wordings["goal"],
    handbook="accounts payable handbook",
    mailbox="payables",
    queue=queue,
    phrasebook=WORDS,
    without_articles=("When we pay suppliers",),
    set_up=set_up,
    open_case=open_case,
    twists=TWISTS,
    events=EVENTS,
    arrival=ARRIVAL,
    asks=is_question,
    answer=answer,
    rules=rules,
    decide=decide,
    reopened_by=reopened_by,
    check=check,
    shortcuts=SHORTCUTS,
)
