"""A second opinion on each family: another solver, and worked examples.

Both come from the words of the protocol. A solver takes a rule as a reader does, by what it says, and calls
nothing in l2/. An example's result is worked out before `perform` is run on it.
"""
