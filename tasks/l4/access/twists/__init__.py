"""The twists, in the order in which they are planted: those that change the manager come first."""

from compbench.authoring import twists_in

from . import approvals, conflicts, eligibility, joiners, leavers, movers, stopgaps, terms, ties

TWISTS = twists_in(approvals, terms, eligibility, conflicts, ties, stopgaps, joiners, movers, leavers)
