"""What the server of `forking` does once, so that no process forked from it has to."""

import gc

import openai  # noqa: F401
import pytest  # noqa: F401  # multiprocessing imports the main program in each child

import compbench.cli
import compbench.oracles
import compbench.runs.runner  # noqa: F401
from compbench.world.company import companies
from compbench.world.filler import company_world

for company in companies().values():
    company_world(company)
gc.freeze()  # or each child's collector would copy every page
