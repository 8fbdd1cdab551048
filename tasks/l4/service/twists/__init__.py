"""The twists, in the order in which they are planted: those that change a model or a day come first."""

from compbench.authoring import twists_in

from . import breakages, callers, changes, leavers, outages, requests, routing, stock

TWISTS = twists_in(outages, routing, breakages, leavers, requests, stock, changes, callers)
