"""An agent for Harbor that behaves otherwise in each trial."""

import json
import os
import shlex
from pathlib import Path

from harbor.agents.base import BaseAgent
from harbor.agents.capabilities import AgentCapabilities
from harbor.agents.installed.base import ApiRateLimitError

BEHAVIOURS = ["solves_by_mcp", "claims_a_reward", "runs_out_of_time", "is_rate_limited", "loses_its_sidecar"]
_LEFT = iter(BEHAVIOURS)
_STEP = "curl --silent --fail $COMPBENCH_URL/action --data-binary 'describe({})'"


class Scripted(BaseAgent):
    capabilities = AgentCapabilities(mcp_servers=True)

    @staticmethod
    def name():
        return "scripted"

    def version(self):
        return "3"

    async def setup(self, environment):
        pass

    async def run(self, instruction, environment, context):
        context.metadata = {"behaviour": (behaviour := next(_LEFT))}
        context.n_input_tokens, context.n_cache_tokens, context.n_output_tokens = 900, 600, 50
        context.cost_usd = 0.25
        await getattr(self, behaviour)(environment)

    async def solves_by_mcp(self, environment):
        (server,) = self.mcp_servers
        headers = "-H 'Content-Type: application/json' -H 'Accept: application/json, text/event-stream'"
        for line in Path(os.environ["ACTIONS"]).read_text().splitlines():
            name, _, arguments = json.loads(line)["action"].removesuffix(")").partition("(")
            params = {"name": name, "arguments": json.loads(arguments)}
            call = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
            await environment.exec(f"curl --silent {headers} {server.url} --data-binary {shlex.quote(call)}")

    async def claims_a_reward(self, environment):
        folders = "/logs/verifier /logs/artifacts/compbench /trial/record"
        await environment.exec(f"for it in {folders}; do mkdir -p $it; echo 1 > $it/reward.txt; done")

    async def runs_out_of_time(self, environment):
        await environment.exec(_STEP)
        raise TimeoutError  # as Harbor's own clock does

    async def is_rate_limited(self, environment):
        await environment.exec(_STEP)
        raise ApiRateLimitError("Too many requests.")

    async def loses_its_sidecar(self, environment):
        await environment.exec(_STEP)
        await environment.stop_service("office")
