"""A model that has the tools of Playwright's MCP server, and those of its episode."""

import asyncio
import json
import os
import sys
from pathlib import Path

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from openai import AsyncOpenAI


async def work(model, *servers):
    offered = [(tool, server) for server in servers for tool in (await server.list_tools()).tools]
    server_of = {tool.name: server for tool, server in offered}
    functions = [
        {"name": it.name, "description": it.description, "parameters": it.input_schema} for it, _ in offered
    ]
    tools = [{"type": "function", "function": function} for function in functions]
    goal = (await server_of["get_goal"].call_tool("get_goal")).content[0].text
    client, messages = AsyncOpenAI(), [{"role": "user", "content": goal}]
    while True:
        # Only the latest page is of use.
        reply = await client.chat.completions.create(
            model=model, messages=messages[:1] + messages[1:][-2:], tools=tools
        )
        if not (said := reply.choices[0].message).tool_calls:
            return
        (call,) = said.tool_calls
        name, arguments = call.function.name, json.loads(call.function.arguments)
        text = (await server_of[name].call_tool(name, arguments)).content[0].text
        messages += [said.to_dict(), {"role": "tool", "tool_call_id": call.id, "content": text}]


async def main(model):
    ours = json.loads(Path(os.environ["COMPBENCH_MCP_CONFIG"]).read_text())["mcpServers"]["compbench"]
    flags = ["--headless", "--isolated", "--no-sandbox", "--executable-path", os.environ["COMPBENCH_BROWSER"]]
    theirs = StdioServerParameters(
        command="playwright-mcp", args=[*flags, "--timeout-settle", "50", "--timeout-action", "60000"]
    )
    async with (
        httpx2.AsyncClient(headers=ours["headers"], timeout=120) as http,
        Client(streamable_http_client(ours["url"], http_client=http)) as episode,
        Client(stdio_client(theirs)) as browser,
    ):
        await work(model, episode, browser)


asyncio.run(main(sys.argv[1]))
