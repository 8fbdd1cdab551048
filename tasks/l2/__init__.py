"""A folder for each family, and beside the folders what several families share.

A family's workflow.py stages and performs the work. Its check.py is a second opinion, from the words of the
protocol: a solver that takes each rule by what it says and calls no code of the workflow's, and examples
whose results were worked out before `perform` was run on them.
"""

SIZES = ("small", "medium", "large")
