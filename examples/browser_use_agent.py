"""browser-use as the agent, in its own browser. It needs an environment of its own, without compbench.

compbench run --command 'python browser_use_agent.py MODEL' --browser own --suite smoke --out runs/browser-use
"""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Any

import httpx
from browser_use import ActionResult, Agent, Browser, ChatOpenAI, Tools
from browser_use.llm.exceptions import ModelProviderError
from openai import APIError

TOKEN = {"Authorization": f"Bearer {os.environ['COMPBENCH_EPISODE_TOKEN']}"}


class Model(ChatOpenAI):
    """browser-use gives up in the same way whoever is at fault, so this notes how the last request ended."""

    is_down = False

    async def ainvoke(self, *arguments: Any, **options: Any) -> Any:
        self.is_down = True  # it stays so if browser-use tires of waiting
        try:
            reply = await super().ainvoke(*arguments, **options)
        except ModelProviderError as error:
            self.is_down = blames_the_server(error)
            raise
        self.is_down = False
        return reply


def blames_the_server(error: ModelProviderError) -> bool:
    """A reply that was refused, cut off, filtered or malformed is the agent's, as is an overflow."""
    if isinstance(error.__cause__, APIError):
        return error.status_code not in (400, 413, 422)
    return error.status_code == 502 and not error.__cause__  # the response had no reply in it


def post(action: str) -> ActionResult:
    address = f"{os.environ['COMPBENCH_URL']}/action"
    view = httpx.post(address, json={"action": action}, headers=TOKEN, timeout=None).json()
    if view.get("status") != "running":
        return ActionResult(is_done=True, extracted_content="The episode is over.")
    return ActionResult(long_term_memory=view["last_action_error"] or view["chat"][-1]["message"])


def send_msg_to_user(text: str) -> ActionResult:
    return post(f"send_msg_to_user({text!r})")


def report_infeasible(reason: str) -> ActionResult:
    return post(f"report_infeasible({reason!r})")


async def main(model: Model) -> int:
    tools = Tools(exclude_actions=["done", "search"])
    tools.action("Write to the requester. This is also how you end the task.")(send_msg_to_user)
    tools.action("End the task because it cannot be done.")(report_infeasible)
    browser = Browser(
        executable_path=os.environ.get("COMPBENCH_BROWSER"),
        headless=True,
        chromium_sandbox=False,  # it runs in compbench's
        enable_default_extensions=False,
        args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    )
    agent = Agent(
        task=os.environ["COMPBENCH_GOAL"],
        llm=model,
        browser=browser,
        tools=tools,
        initial_actions=[{"navigate": {"url": os.environ["COMPBENCH_APPLICATION_URL"]}}],
        use_judge=False,
    )
    usage = (await agent.run(max_steps=100_000)).usage  # compbench keeps the limit
    spent = {
        "prompt_tokens": usage.total_prompt_tokens,
        "cached_tokens": usage.total_prompt_cached_tokens,
        "completion_tokens": usage.total_completion_tokens,
    }
    Path(os.environ["COMPBENCH_USAGE_FILE"]).write_text(json.dumps(spent))
    return os.EX_TEMPFAIL if model.is_down else os.EX_OK


if __name__ == "__main__":
    sys.exit(asyncio.run(main(Model(model=sys.argv[1]))))
