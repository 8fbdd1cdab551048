"""`compbench run --api`, from its options to the readers of its folder."""

import gzip
import sys

import pytest
from starlette.testclient import TestClient

from compbench.agents.model import ModelRefusal
from compbench.agents.vendors.interfaces import INTERFACES, require_playable
from compbench.cli.options.model import ModelOptions
from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.view.pages import viewer
from tests.agents.vendors.replays import oracles_trace, replies
from tests.agents.vendors.servers import KEY, call

SHIFT, TOOLS = "l4.payables.4", ("--mode", "tools")


@pytest.mark.parametrize(
    ("api", "task"),
    [
        ("anthropic", SHIFT),
        ("anthropic-browser", "l1.filter.incident"),
        ("anthropic-computer", "l1.knowledge.fact"),
        ("openai-computer", "l1.knowledge.fact"),
    ],
)
def test_the_oracles_actions_get_its_steps_and_verdict_in_a_folder_that_every_reader_takes(
    compbench, server_for, tmp_path, api, task
):
    oracle, out = oracles_trace(api, task), tmp_path / "run"
    server = server_for(api, replies(api, oracle.result.actions))
    manner = (*TOOLS, "--prompt-tokens", 20_000) if api == "anthropic" else ()
    named = ("--agent", "llm", "--model", "m", "--api", api, "--base-url", server.url, *manner)
    finished = compbench("run", *named, "--task", task, "--prices", "input=1,output=5", "--out", out)
    assert (finished.returncode, server.keys) == (0, {f"{KEY}-{api.partition('-')[0]}"})

    (result,) = (folder := RunFolder.open(out)).results()
    assert (result.success, result.steps, result.ending) == (True, oracle.result.steps, oracle.result.ending)
    assert result.prompt_tokens == sum(tokens for tokens, _, _ in server.usages)
    assert (result.cached_tokens > result.prompt_tokens / 2, result.cost > 0) == (True, True)
    assert len(server.openings()) > 1 or task != SHIFT
    for file in filter(lambda path: path.is_file(), out.rglob("*")):
        assert KEY.encode() not in (gzip.decompress if file.suffix == ".gz" else bytes)(file.read_bytes())

    assert compbench("report", out).returncode == 0
    assert compbench("regrade", out).returncode == 0
    assert compbench("export", out, "--allow-test", "--out", tmp_path / "rows.jsonl").returncode == 0
    assert (tmp_path / "rows.jsonl").read_text().count("\n") > result.steps / 2
    with TestClient(viewer([folder])) as site:
        assert "Thought 1." in site.get(f"/1/{task}/0-0/1").text


@pytest.mark.parametrize(
    ("api", "options", "sent"),
    [
        (
            "anthropic",
            {"reasoning_effort": "high", "extra_body": '{"thinking": {"display": "summarized"}}'},
            {"thinking": {"type": "adaptive", "display": "summarized"}, "output_config": {"effort": "high"}},
        ),
        (
            "anthropic",
            {"reasoning_effort": "none", "temperature": 0, "reply_tokens": 64_000},
            {"thinking": {"type": "disabled"}, "temperature": 0, "max_tokens": 64_000},
        ),
        (
            "openai-computer",
            {"reasoning_effort": "low", "temperature": 0, "extra_body": '{"reasoning": {"summary": "auto"}}'},
            {"reasoning": {"effort": "low", "summary": "auto"}, "temperature": 0, "max_output_tokens": 4096},
        ),
    ],
)
def test_the_options_are_sent_under_the_vendors_names(plays, server_for, api, options, sent):
    (server := server_for(api)).extra_fields = {"temperature"} if api == "anthropic" else set()
    plays(api, [["DONE"]], server=server, **options)
    assert {name: server.requests[0][name] for name in sent} == sent


@pytest.mark.parametrize("api", ["anthropic", "anthropic-computer"])
def test_text_goes_to_the_requester_and_a_report_ends_the_episode(plays, api):
    reason = {"outcome": "infeasible", "text": "No."} if api == "anthropic" else {"reason": "No."}
    report = call("finish" if api == "anthropic" else "report_infeasible", **reason)
    trace, server = plays(api, [["Which one?"], [report]])
    assert "I have nothing to add to the request." in server.told(1)
    assert (trace.result.status, trace.result.ending) == ("finished", "infeasible")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--api anthropic", "needs --mode tools. For --mode browser, there is anthropic-browser"),
        ("--api openai-computer --mode tools", "needs --mode browser. For --mode tools, there is anthropic."),
        ("--api anthropic-browser --observe text", "needs --observe full"),
        ("--api anthropic-computer --points grid", "are for the chat agent"),
        ("--api anthropic-computer --compact", "are for the chat agent"),
        ("--api anthropic --mode tools --picture-width 640", "need a screenshot"),
        ("--points grid", "need a screenshot"),
        ("--observe full --picture-width 5", "--picture-width"),
        ("--reasoning-effort=", "is one word"),
        ("--extra-body []", "--extra-body"),
        ('--api anthropic-computer --extra-body {"system":"Be."}', "system"),
        ('--api openai-computer --extra-body {"input":"Go."}', "input"),
    ],
)
def test_wrong_options_are_refused_before_the_run(compbench, server_for, tmp_path, options, words):
    server = server_for("anthropic")
    named = ("--agent", "llm", "--model", "m", "--base-url", server.url, "--task", "l1.create.incident")
    finished = compbench("run", *named, *options.split(), "--out", tmp_path / "run")
    assert (finished.returncode, server.requests, (tmp_path / "run").exists()) == (2, [], False)
    assert words in finished.stderr


def test_the_address_is_the_vendors_unless_one_is_given(monkeypatch):
    def address(api, url=None):
        return ModelOptions(model="m", api=api, base_url=url).chosen().base_url

    for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "COMPBENCH_ANTHROPIC_QUERY", "COMPBENCH_QUERY"):
        monkeypatch.setenv(name, KEY)
    assert address("anthropic") == "https://api.anthropic.com"
    assert address("openai-computer") == "https://api.openai.com/v1"
    for ending in ("", "/v1/", "/v1/messages", f"/v1?key={KEY}"):
        assert address("anthropic", f"http://127.0.0.1:1/claude{ending}") == "http://127.0.0.1:1/claude"
    assert address("openai-computer", "http://127.0.0.1:1/v1/responses") == "http://127.0.0.1:1/v1"
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with pytest.raises(UsageError, match="Set ANTHROPIC_API_KEY"):
        address("anthropic-browser")


@pytest.mark.parametrize(
    ("api", "lacking", "remedy"),
    [
        ("anthropic-browser", "anthropic.tools.browser", r"pip install '\.\[anthropic\]'"),
        ("openai-computer", "openai.types.responses", "pip install --upgrade openai"),
    ],
)
def test_a_missing_or_old_sdk_says_what_to_install(monkeypatch, api, lacking, remedy):
    interface = INTERFACES[api]
    monkeypatch.delitem(sys.modules, f"compbench.agents.vendors.{interface.module}", raising=False)
    monkeypatch.setitem(sys.modules, lacking, None)
    with pytest.raises(ModelRefusal, match=remedy):
        require_playable(api, interface.mode, interface.observe)
