"""What the server of `forking` does once, so that no process forked from it has to."""

import gc

import openai.resources.chat  # noqa: F401
import pandas  # noqa: F401
import pyarrow.parquet  # noqa: F401
import pytest  # noqa: F401  # multiprocessing imports the main program in each child
import scipy.ndimage  # noqa: F401

import compbench.audit.auditor
import compbench.cli
import compbench.judge.pruning
import compbench.oracles
import compbench.runs.play
import compbench.serve.mcp
import compbench.serve.server
import compbench.study.server
import compbench.view.pages
from compbench.app.rendering import TEMPLATES
from compbench.task.instance import stage
from compbench.task.registry import get_task
from compbench.world.company import companies
from compbench.world.filler import company_world

compbench.cli.application()
for company in companies().values():
    company_world(company)
for name in TEMPLATES.list_templates():
    TEMPLATES.get_template(name)
stage(get_task("l3.onboard.standard"), 0).world.close()
gc.freeze()  # or each child's collector would copy every page
