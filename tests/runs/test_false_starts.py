"""An agent that cannot act at all is a wrong call. One that can has failed wherever it did not."""

from pathlib import Path

import pytest
from starlette.responses import JSONResponse

from compbench.runs.runner import SAMPLE

SOUND = """
class Agent:
    def get_action(self, obs):
        return DONE
"""
BROKEN = """
class Agent:
    def get_action(self, obs):
        count("tries")
        return None, {}
"""
CHOOSY = """
class Agent:
    def get_action(self, obs):
        assert obs["goal"] == Path("goal").read_text(), "not my kind of task"
        return DONE
"""
ROOM_FOR_ONE = """
class Agent:
    def __init__(self):
        assert count("made") == 1, "out of memory"

    def get_action(self, obs):
        return DONE
"""


def test_a_constructor_that_raises_even_once_stops_the_run_and_stores_no_failure(write_agent, run):
    write_agent(ROOM_FOR_ONE)
    broken = run("--seeds", "0-4")
    assert (broken.status, [row.status for row in broken.rows]) == (2, ["finished"])
    assert "AssertionError: out of memory" in broken.said.splitlines()[-1]
    write_agent(SOUND)
    assert [row.status for row in run("--seeds", "0-4").rows] == ["finished"] * 5


def test_an_agent_that_never_acts_stops_the_run_and_once_mended_plays_it_all(write_agent, run):
    write_agent(BROKEN)
    broken = run("--seeds", "0-14")
    assert (broken.status, broken.rows, broken.printed) == (2, [], "")
    assert "where an action string belongs" in broken.said.splitlines()[-1]
    assert len(Path("tries").read_text()) == 2 + SAMPLE
    write_agent(SOUND)
    mended = run("--seeds", "0-14")
    assert (mended.status, [row.status for row in mended.rows]) == (0, ["finished"] * 15)


def test_a_server_that_fails_before_every_first_action_stops_the_run_and_a_repeat_tries_other_episodes(
    write_agent, run
):
    write_agent("""
import compbench

class Agent:
    def get_action(self, obs):
        raise compbench.ServerError("401 from my server")
""")
    first, second = (run("--seeds", "0-39") for _ in range(2))
    for ran in (first, second):
        assert (ran.status, {row.status for row in ran.rows}) == (1, {"error"})
        assert SAMPLE <= len(ran.rows) <= SAMPLE + 1  # one more may be under way
        (stopped,) = (line for line in ran.said.splitlines() if "before any action" in line)
        assert "401 from my server" in stopped
        assert "40 of 40 episodes have no verdict" in ran.said
        assert "0.0% to 100.0%" in ran.printed
    assert not {row.seed for row in first.rows} & {row.seed for row in second.rows}


def test_errors_do_not_stop_a_run_whose_agent_has_acted(write_agent, run):
    write_agent("""
import compbench

class Agent:
    def get_action(self, obs):
        if count("calls") > 1:
            raise compbench.ServerError("503 from my server")
        return DONE
""")
    assert len(run("--seeds", f"0-{SAMPLE + 3}").rows) == SAMPLE + 4


def test_a_context_that_overflows_at_every_first_call_is_a_wrong_call(run, model_server):
    error = {
        "message": "This model's maximum context length is 512 tokens.",
        "code": "context_length_exceeded",
    }
    model_server.replies = [JSONResponse({"error": error}, 400)]
    ran = run("--model", "m", "--base-url", model_server.url, "--seeds", "0-2", agent="llm")
    assert (ran.status, ran.rows, len(model_server.requests)) == (2, [], 3)
    assert "512 tokens" in ran.said.splitlines()[-1]


def test_an_agent_that_exits_as_it_is_imported_is_refused_in_one_line(write_agent, compbench):
    write_agent("os._exit(0)")
    refused = compbench("run", "--agent", "mine:Agent", "--task", "l1.sort.user", "--out", "out")
    (line,) = refused.stderr.splitlines()
    assert (refused.returncode, "exited with status 0" in line, Path("out").exists()) == (2, True, False)


@pytest.mark.parametrize(("acts_on", "exits"), [(14, [0]), (3, [2, 0])], ids=["at once", "on a repeat"])
def test_an_agent_that_acts_in_one_episode_has_failed_the_others(write_agent, run, tools, acts_on, exits):
    write_agent(CHOOSY)
    Path("goal").write_text(tools("l1.create.user", acts_on).goal)
    runs = [run("--seeds", "0-14", "--json", task="l1.create.user") for _ in exits]
    assert [ran.status for ran in runs] == exits
    assert [row.seed for row in runs[-1].rows if row.status != "agent_error"] == [acts_on]
    assert (runs[-1].tally["episodes"], runs[-1].tally["crashes"], runs[-1].tally["missing"]) == (15, 14, 0)


def test_going_on_tells_an_agent_that_has_broken_from_one_with_only_its_failures_left(
    write_agent, run, tools
):
    write_agent(CHOOSY)
    Path("goal").write_text(goal := tools("l1.create.user").goal)
    first, *_ = run("--seeds", "0-2", task="l1.create.user").rows
    Path("out/results.jsonl").write_text(f"{first.model_dump_json()}\n")
    Path("goal").unlink()
    broken = run("--seeds", "0-2", task="l1.create.user")
    assert (broken.status, broken.rows) == (2, [first])
    Path("goal").write_text(goal)
    mended = run("--seeds", "0-2", task="l1.create.user")
    assert (mended.status, [row.status for row in mended.rows]) == (0, ["finished", *["agent_error"] * 2])
