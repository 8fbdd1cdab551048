"""browser-use as the agent, in its own browser. It needs an environment of its own, without compbench.

compbench run --command 'python browser_use_agent.py MODEL' --browser own --suite smoke --out runs/browser-use
"""

import asyncio
import json
import os
import sys
from pathlib import Path

import httpx
from browser_use import ActionResult, Agent, Browser, ChatOpenAI, Tools

TOKEN = {"Authorization": f"Bearer {os.environ['COMPBENCH_EPISODE_TOKEN']}"}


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


async def main(model: str) -> None:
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
        llm=ChatOpenAI(model=model),
        browser=browser,
        tools=tools,
        initial_actions=[{"navigate": {"url": os.environ["COMPBENCH_APPLICATION_URL"]}}],
        use_judge=False,
    )
    usage = (await agent.run(max_steps=100_000)).usage  # compbench keeps the limit
    spent = {"prompt_tokens": usage.total_prompt_tokens, "completion_tokens": usage.total_completion_tokens}
    Path(os.environ["COMPBENCH_USAGE_FILE"]).write_text(json.dumps(spent))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
