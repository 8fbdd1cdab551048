"""Replays actions in a stock BrowserEnv: python stock.py URL OUTPUT ACTION...

This is a program of its own because Playwright's synchronous API breaks a later `asyncio.run`.
"""

import pickle
import sys
from pathlib import Path

from browsergym.core.env import BrowserEnv
from browsergym.core.task import OpenEndedTask

from compbench.env.actions import ACTION_SET

url, output, *actions = sys.argv[1:]
env = BrowserEnv(
    OpenEndedTask,
    {"start_url": url},
    slow_mo=0,
    # Stock has no other way to wait for a fetch or a framed page.
    pre_observation_delay=0.4,
    action_mapping=ACTION_SET.to_python_code,
)
observations = [env.reset()[0], *(env.step(action)[0] for action in actions)]
env.close()
Path(output).write_bytes(pickle.dumps(observations))
