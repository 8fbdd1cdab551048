from contextlib import ExitStack, closing

import pytest

from compbench.agents.model import Model
from compbench.agents.vendors.interfaces import INTERFACES, PROMPT_TOKENS
from compbench.app.server import Server
from compbench.runs.format import Job, Settings
from compbench.runs.play import play
from tests.agents.vendors.servers import KEY, AnthropicServer, OpenAIServer


@pytest.fixture
def server_for(monkeypatch):
    """Starts the server of an interface. A test fails if it had to refuse a request."""
    monkeypatch.setenv("ANTHROPIC_API_KEY", f"{KEY}-anthropic")
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}-openai")
    started = []
    with ExitStack() as stack:

        def start(api, script=()):
            started.append(server := OpenAIServer() if api.startswith("openai") else AnthropicServer())
            server.url = stack.enter_context(closing(Server(server))).url + server.base
            server.script += script
            return server

        yield start
    assert [fault for server in started for fault in server.faults] == []


@pytest.fixture
def plays(server_for):
    """Plays an episode in this process, and gives its trace and the server."""

    def start(api, script, task=None, max_steps=None, server=None, **options):
        server, interface = server or server_for(api), INTERFACES[api]
        server.script += script
        model = Model(name="m", base_url=server.url, api=api, **{"prompt_tokens": PROMPT_TOKENS, **options})
        settings = Settings(mode=interface.mode, observe=interface.observe, model=model, max_steps=max_steps)
        task = task or ("l1.create.incident" if interface.mode == "tools" else "l1.menu.module")
        trace = play("llm", settings, Job(task=task, seed=0))
        return trace, server

    return start
