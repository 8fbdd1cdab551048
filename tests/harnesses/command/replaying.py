"""A command that takes the actions that a JSON file lists for its goal."""

import json
import os
import sys
from pathlib import Path
from urllib.request import Request, urlopen

token = {"Authorization": f"Bearer {os.environ['COMPBENCH_EPISODE_TOKEN']}"}
for action in json.loads(Path(sys.argv[1]).read_text())[os.environ["COMPBENCH_GOAL"]]:
    with urlopen(Request(f"{os.environ['COMPBENCH_URL']}/action", action.encode(), token)) as reply:
        print(json.load(reply)["status"])
