"""The twists, in the order in which they are planted: those that change a case's size or dates come first."""

from compbench.authoring import twists_in

from . import approvals, billing, deductions, deliveries, duplicates, prices, suppliers

TWISTS = twists_in(approvals, prices, deliveries, billing, deductions, suppliers, duplicates)
