"""The official MCP client, for tests that are not asynchronous."""

from contextlib import asynccontextmanager, contextmanager

import httpx
import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.serve.conftest import NO_TLS


@asynccontextmanager
async def with_token(url, token):
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120, verify=NO_TLS) as http,
        streamable_http_client(url, http_client=http) as streams,
    ):
        yield streams


def status_of_a_call(url, headers):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "describe"}}
    headers = {"Accept": "application/json, text/event-stream"} | headers
    return httpx.post(
        url, json=call, headers=headers, trust_env=False, timeout=120, verify=NO_TLS
    ).status_code


class Connection:
    def __init__(self, client, portal):
        self.instructions, self._client, self._portal = client.instructions, client, portal

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def prompts(self):
        return [prompt.name for prompt in self._portal.call(self._client.list_prompts).prompts]

    def prompt(self, name):
        (message,) = self._portal.call(self._client.get_prompt, name).messages
        return message.content.text

    def call(self, tool, arguments=None):
        return self._portal.call(self._client.call_tool, tool, arguments)

    def text(self, tool, arguments=None):
        """What a call that must succeed says."""
        result = self.call(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text


@contextmanager
def connected(server, **options):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):
        yield Connection(client, portal)
