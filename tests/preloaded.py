"""What the server of `forking` does once, so that no process forked from it has to."""

import gc

import openai.resources.chat  # noqa: F401
import pandas  # noqa: F401
import pyarrow.parquet  # noqa: F401
import pytest  # noqa: F401  # multiprocessing imports the main program in each child

import compbench.cli
import compbench.oracles
import compbench.runs.play
from compbench.world.company import companies
from compbench.world.filler import company_world
from tests import quick_stack  # noqa: F401

compbench.cli.application()
for company in companies().values():
    company_world(company)
gc.freeze()  # or each child's collector would copy every page
