"""What a run costs, and `--max-cost`."""

import json
from pathlib import Path

import httpx
import pytest
from starlette.responses import JSONResponse

import compbench as library
from compbench.agents.usage import Usage
from compbench.runs.folder import RunFolder
from compbench.runs.format import Loss, Settings
from compbench.runs.open_run import open_run
from compbench.runs.results import total
from compbench.runs.spending import spent_in
from tests.serve.command import started

ACT = 'curl -s --noproxy "*" $COMPBENCH_URL/action -H "Authorization: Bearer $COMPBENCH_EPISODE_TOKEN"'
SHIFT = "l4.payables.4"
PRICES = ("--prices", "input=1000,output=0")
"""At these, the thousand tokens of a step below cost a dollar."""

TWO_STEPS = """
class Agent:
    def get_action(self, obs):
        count("replies")
        {before}
        return (DONE if obs["last_action"] else LOOK)[0], {{"stats": {usage}}}
"""


@pytest.fixture
def spender(write_agent):
    def write(usage='{"prompt_tokens": 1000, "completion_tokens": 5}', before=""):
        write_agent("import compbench\n" + TWO_STEPS.format(usage=usage, before=before))

    return write


def replies():
    return len(Path("replies").read_text())


def test_a_models_tokens_are_priced_in_the_rows_the_table_and_load_run(run, model_server):
    call = {"type": "function", "function": {"name": "finish", "arguments": '{"outcome": "done"}'}}
    usage = {"prompt_tokens": 1000, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 800}}
    model_server.replies = [JSONResponse({"choices": [{"message": {"tool_calls": [call]}}], "usage": usage})]
    model = ("--model", "gpt-4o", "--base-url", model_server.url)
    ran = run(*model, "--json", agent="llm")
    assert (ran.rows[0].cached_tokens, ran.rows[0].cost, ran.tally["cost"]) == (800, None, None)

    ran = run(*model, "--prices", "input=100,cached_input=10,output=1000", agent="llm")
    (row,) = library.load_run("out").itertuples()
    assert (row.cost, row.priced_by, len(model_server.requests)) == (0.038, "--prices", 1)
    assert ran.folder.manifest.settings.prices.cached_input == 10
    assert "Cost each" in ran.printed
    assert "The run has cost $0.038." in ran.printed


def test_the_limit_stops_a_run_with_nothing_lost_and_counts_what_the_folder_has_spent(run, spender):
    spender()
    ran = run(*PRICES, "--seeds", "0-5", "--max-cost", 3, "--json")
    assert (ran.status, [row.cost for row in ran.rows], replies()) == (1, [2, 2], 4)
    assert (ran.tally["missing"], ran.tally["errors"], ran.tally["success"]) == (4, 0, None)
    assert "Stopped at --max-cost $3.00: the run has cost $4.00." in ran.said
    assert "Repeat the command with a higher --max-cost" in ran.said

    assert (run(*PRICES, "--seeds", "0-5", "--max-cost", 4).status, replies()) == (1, 4)
    ran = run(*PRICES, "--seeds", "0-5", "--max-cost", 11)
    assert (ran.status, len(ran.rows), replies()) == (0, 6, 12)
    assert "Stopped" not in ran.said


def test_no_more_episodes_are_under_way_than_there_are_workers(run, spender):
    spender()
    ran = run(*PRICES, "--seeds", "0-9", "--max-cost", 3, "--workers", 2)
    assert (len(ran.rows), replies()) == (3, 6)  # the first alone, and then one for each worker


def test_a_discarded_attempt_counts_once_and_is_not_begun_again_beyond_the_limit(run, spender):
    spender(before='if count("asked") == 2: raise compbench.ServerError("down")')
    ran = run(*PRICES, "--max-cost", 1)
    (attempt,) = ran.folder.discarded()
    assert (ran.status, ran.rows, attempt.usage.cost, replies()) == (1, [], 1, 2)
    assert "seed 0: not finished: ServerError: down" in ran.said
    assert (run(*PRICES, "--max-cost", 1).rows, replies()) == ([], 2)

    ran = run("--prices", "input=2000,output=0")
    assert ([row.cost for row in ran.rows], spent_in(ran.folder).known) == ([6], 6)


def test_a_cost_that_cannot_be_known_stops_the_run_after_one_episode_until_prices_are_given(run, spender):
    spender()
    for _ in range(2):
        ran = run("--seeds", "0-3", "--max-cost", 5, "--workers", 2)
        assert (ran.status, [row.cost for row in ran.rows], replies()) == (2, [None], 2)
        assert "the cost of l1.sort.user seed 0 is not known" in ran.said
    ran = run(*PRICES, "--seeds", "0-3", "--max-cost", 3)
    assert (ran.status, [row.cost for row in ran.rows]) == (1, [2, 2])
    assert "holds a run with --prices input=1000,output=0" in run("--seeds", "0-3").said


def test_so_does_an_agent_that_tells_nothing(run, spender):
    spender(usage="{}")
    ran = run(*PRICES, "--seeds", "0-3", "--max-cost", 5)
    assert (ran.status, [row.cost for row in ran.rows]) == (2, [None])


@pytest.mark.parametrize(
    ("usage", "status", "steps", "cause"),
    [({"cost": 1}, 1, 3, "alone had cost $3.00"), ({"prompt_tokens": 9}, 2, 1, "cannot be known")],
)
def test_a_shift_is_cut_off_unscored_once_it_alone_has_cost_the_limit(
    run, write_agent, usage, status, steps, cause
):
    write_agent(f"""
class Agent:
    def get_action(self, obs):
        count("replies")
        return LOOK[0], {{"stats": {usage}}}
""")
    ran = run("--max-cost", 2.5, "--seeds", "0-1", task=SHIFT)
    (attempt,) = ran.folder.discarded()
    assert (ran.status, ran.rows, replies()) == (status, [], steps)
    assert cause in attempt.error
    assert "A shift that alone costs $2.50 is cut off" in ran.said


def test_the_step_that_tries_a_resumed_agent_is_paid_for(run, spender):
    spender()
    run(*PRICES, "--seeds", "0-1", "--max-cost", 1)
    spender(before='if count("asked") == 1: raise ValueError("not this one")')
    ran = run(*PRICES, "--seeds", "0-1")
    assert [(row.status, row.cost) for row in ran.rows] == [("finished", 2), ("agent_error", None)]
    assert "The run has cost at least $3.00." in ran.printed


def test_a_commands_own_account_is_priced_and_limited(compbench, write_agent):
    usage = json.dumps({"prompt_tokens": 2000, "completion_tokens": 1})
    command = f"""echo '{usage}' > $COMPBENCH_USAGE_FILE; {ACT} -d 'finish({{"outcome": "done"}})'"""
    chosen = ("--task", "l1.sort.user", "--mode", "tools", "--seeds", "0-2", "--out", "out")
    finished = compbench("run", "--command", command, *chosen, *PRICES, "--max-cost", 1)
    assert (finished.returncode, list(library.load_run("out").cost)) == (1, [2]), finished.stderr


def test_a_commands_shift_is_cut_off_by_the_cost_that_it_tells_with_each_action(compbench, write_agent):
    body = json.dumps({"action": "describe({})", "usage": {"cost": 1}})
    command = f"while {ACT} --fail -d '{body}'; do :; done"
    chosen = ("--task", SHIFT, "--mode", "tools", "--out", "out")
    finished = compbench("run", "--command", command, *chosen, "--max-cost", 3)
    folder = RunFolder.open(Path("out"))
    assert (finished.returncode, list(folder.results()), spent_in(folder).known) == (1, [], 3), (
        finished.stderr
    )


@pytest.mark.parametrize("plan", [(), ("--task", "l1.sort.user", "--mode", "tools")])
def test_a_server_prices_the_tokens_that_come_with_an_action(tmp_path, plan):
    serve = started("serve", "--port", 0, "--out", tmp_path, *PRICES, *plan, COMPBENCH_TOKEN="operator")
    with serve as (_, out, _), httpx.Client(base_url=out.readline().split()[-1], trust_env=False) as client:

        def post(path, token, body):
            return client.post(
                path, json=body, headers={"Authorization": f"Bearer {token}"}, timeout=60
            ).json()

        episode = post(
            "/episodes" + "/next" * bool(plan), "operator", {"task": "l1.sort.user", "mode": "tools"}
        )
        usage = {"prompt_tokens": 3000, "completion_tokens": 1}
        post("/action", episode["token"], {"action": 'finish({"outcome": "done"})', "usage": usage})
    assert list(library.load_run(tmp_path).cost) == [3]


def test_a_served_episodes_row_includes_its_lost_attempt(tmp_path, trace):
    settings = Settings(mode="tools", observe="text")
    lost = total([Usage(prompt_tokens=10, completion_tokens=1, seconds=1, cost=0.25)], settings)
    with open_run(tmp_path, "served") as served:
        served.begin("l2.triage.small", 0, settings).end(Loss("down", lost))
        assert spent_in(served.folders()[0]).known == 0.25
        played = trace(prompt_tokens=5, completion_tokens=1, cost=1, priced_by="stated")
        served.begin("l2.triage.small", 0, settings).end(played)
        (folder,) = served.folders()
    assert [(row.prompt_tokens, row.cost) for row in folder.results()] == [(15, 1.25)]
    assert (spent_in(folder).known, folder.manifest.open_plan) == (1.25, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--agent", "oracle", "--max-cost", 1), "The oracle uses no model"),
        (("--agent", "llm", "--max-cost", 1), "none are listed for gpt-4o at http://127.0.0.1"),
        *(
            (("--agent", "llm", "--max-cost", it), "a number of dollars above 0")
            for it in ("0", "nan", "inf")
        ),
    ],
)
def test_a_limit_that_cannot_be_kept_is_refused_before_anything_is_spent(
    compbench, model_server, tmp_path, options, cause
):
    model = ("--model", "gpt-4o", "--base-url", model_server.url) * ("llm" in options)
    chosen = ("--task", "l1.sort.user", "--mode", "tools", "--out", tmp_path / "out")
    finished = compbench("run", *options, *model, *chosen)
    assert (finished.returncode, model_server.requests, (tmp_path / "out").exists()) == (2, [], False)
    assert cause in finished.stderr
