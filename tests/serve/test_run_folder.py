"""What a server stores, with a plan and without one."""

import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import pytest

from compbench import load_run
from compbench.agents.prices import Prices
from compbench.env import episode
from compbench.errors import UsageError
from compbench.runs import folder as run_folder
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Settings
from compbench.runs.open_run import open_run
from compbench.task.registry import frontier
from tests.serve.command import started

TOOLS = Settings(mode="tools", observe="text")
JOBS = [Job(task="l1.knowledge.fact", seed=seed) for seed in range(3)]
GUESS = 'finish({"outcome": "answer", "text": "guest"})'


def guess(served, **wanted):
    state, agent = served.start(mode="tools", **wanted)
    assert agent.post("/action", content=GUESS).json() == {"status": "finished"}
    return state


def stored(path):
    """Each planned episode, with its status if it has a row."""
    folder = RunFolder.open(path)
    statuses = {row.job: row.status for row in folder.results()}
    return [(job.seed, job.repeat, statuses.get(job)) for job in folder.manifest.jobs]


def test_an_episode_is_stored_with_what_the_agent_told(serve):
    served = serve()
    state, agent = served.start(mode="tools")
    usage = {"prompt_tokens": 90, "completion_tokens": 10, "cost": 0.25}
    agent.post("/action", json={"action": "describe({})", "reasoning": "Look around.", "usage": usage})
    assert stored(served.out) == [(0, 0, None)]
    agent.post("/action", json={"action": GUESS, "usage": usage})
    folder = RunFolder.open(served.out)
    (row,) = folder.results()
    assert (row.status, row.actions, row.prompt_tokens) == ("finished", ("describe({})", GUESS), 180)
    first, second, _ = folder.steps(row)
    assert (first.reasoning, first.usage.cost) == ("Look around.", 0.25)
    assert "Locations" in second.result
    assert folder.grading(row).verdict.model_dump(mode="json") == served.read(state)["verdict"]


@pytest.mark.parametrize("usage", [{"cost": -1}, {"prompt_tokens": "9"}, {"tokens": 9}])
def test_a_wrong_usage_is_refused_and_costs_no_step(served, usage):
    state, agent = served.start(mode="tools")
    response = agent.post("/action", json={"action": GUESS, "usage": usage})
    assert (response.status_code, served.read(state)["steps"]) == (400, 0)
    assert next(iter(usage)) in response.text


def test_an_expired_or_deleted_episode_is_a_stored_failure(serve):
    served = serve()
    served.start(mode="tools")
    served.operator.delete(f"/episodes/{served.start(mode='tools', seed=1)[0]['id']}")
    served.now = 100
    assert {served.ended.get(timeout=30).status for _ in range(2)} == {"abandoned", "expired"}
    assert stored(served.out) == [(0, 0, "timeout"), (1, 0, "agent_error")]
    assert load_run(served.out).success.tolist() == [False, False]


def test_the_same_instance_again_is_a_repeat(serve):
    served = serve()
    waiting, _ = served.start(mode="tools")
    assert [waiting["repeat"], guess(served)["repeat"], guess(served)["repeat"]] == [0, 1, 2]
    assert stored(served.out) == [(0, 0, None), (0, 1, "finished"), (0, 2, "finished")]


def test_a_refused_episode_joins_no_plan(serve):
    served = serve(max_episodes=1)
    served.start(mode="tools")
    assert served.create(mode="tools", seed=1).status_code == 429
    assert stored(served.out) == [(0, 0, None)]


def test_a_fault_leaves_the_episode_missing_until_it_is_played_again(serve, monkeypatch):
    served = serve()
    with monkeypatch.context() as broken:
        broken.setattr(episode, "grade", lambda *_: 1 / 0)
        assert served.start(mode="tools")[1].post("/action", content=GUESS).status_code == 502
    assert stored(served.out) == [(0, 0, None)]
    assert "ZeroDivisionError" in RunFolder.open(served.out).discarded()[0].error
    guess(served)
    assert stored(served.out) == [(0, 0, "finished")]


def test_an_episode_that_cannot_be_stored_is_told_as_no_score(serve, monkeypatch):
    def fill_the_disk(file, *arguments, append=run_folder.append):
        if file.name == "results.jsonl":
            raise OSError(28, "No space left on device")
        append(file, *arguments)

    served = serve()
    state, agent = served.start(mode="tools")
    with monkeypatch.context() as full:
        full.setattr(run_folder, "append", fill_the_disk)
        assert agent.post("/action", content=GUESS).status_code == 502
    state = served.read(state)
    assert (state["status"], state["verdict"], "No space left" in state["error"]) == ("error", None, True)
    guess(served)
    assert stored(served.out) == [(0, 0, "finished")]


def test_episodes_with_other_settings_are_never_in_one_score(serve, tmp_path):
    for _ in range(2):
        served = serve(out=tmp_path / "run")
        guess(served)
        guess(served, seed=1, max_steps=9)
        served.close()
    assert stored(served.out) == [(0, 0, "finished"), (0, 1, "finished")]
    assert stored(other := served.out / "other-settings/2") == [(1, 0, "finished"), (1, 1, "finished")]
    assert json.loads((other / "manifest.json").read_text())["jobs"][1]["repeat"] == 1
    assert RunFolder.open(other).manifest.settings.max_steps == 9


def test_a_folder_takes_one_agent_and_one_server(serve):
    served = serve()
    guess(served)
    with pytest.raises(UsageError, match="Another run is writing"), open_run(served.out, "served"):
        pass
    (served.out / ".lock").unlink()
    with pytest.raises(UsageError, match="a run of 'served', not 'other'"), open_run(served.out, "other"):
        pass


def test_a_server_with_no_plan_leaves_a_planned_run_alone(serve, tmp_path):
    serve(out=tmp_path, plan=(TOOLS, JOBS)).close()
    with pytest.raises(UsageError, match="a run with a plan"), open_run(tmp_path, "served"):
        pass


def test_prices_can_be_added_and_split_no_run(tmp_path, trace):
    for prices in (None, Prices(input=2, output=10), None):
        with open_run(tmp_path, "served", prices) as run:
            booking = run.begin("l2.triage.small", 0, TOOLS)
            if booking.job.repeat == 0:
                booking.end(trace(prompt_tokens=1_000_000, completion_tokens=0, model_seconds=1))
    assert (booking.job.repeat, booking.settings.prices) == (1, Prices(input=2, output=10))
    assert load_run(tmp_path).cost.tolist() == [2]


def test_a_graders_fault_is_no_score_even_on_the_last_step(serve, monkeypatch):
    def grade(expectation, outcome, grade=episode.grade):
        return 1 / 0 if outcome.ending else grade(expectation, outcome)

    monkeypatch.setattr(episode, "grade", grade)
    served = serve()
    assert served.start(mode="tools", max_steps=1)[1].post("/action", content=GUESS).status_code == 502
    assert stored(served.out) == [(0, 0, None)]


def test_a_key_in_an_action_is_nowhere_in_the_folder(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "sk-Zq81mXv04LpT7nB2cW9yK5")
    served = serve()
    agent = served.start(mode="tools")[1]
    for action in (f'describe({{"table": "{key}"}})', GUESS.replace("guest", key)):
        agent.post("/action", content=action)
    folder = RunFolder.open(served.out)
    (row,) = folder.results()
    everything = repr((row, folder.steps(row), folder.grading(row)))
    assert ("<OPENAI_API_KEY>" in everything, key in everything) == (True, False)


def test_a_placeholder_for_a_key_changes_no_action(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "password")
    agent = serve().start(mode="tools")[1]
    told = agent.post("/action", content='describe({"table": "password"})').json()
    assert "password" in told["last_action_error"]


def test_a_log_that_is_closed_does_not_spoil_an_ending(serve, monkeypatch):
    def closed(*_):
        raise BrokenPipeError

    monkeypatch.setattr("tests.serve.conftest.SimpleQueue", lambda: SimpleNamespace(put=closed))
    guess(served := serve())
    assert stored(served.out) == [(0, 0, "finished")]


def test_the_folder_holds_the_packed_tasks_that_were_begun(tmp_path, monkeypatch):
    ours = [it.model_copy(update={"variant": f"{it.variant}-ours"}) for it in list(frontier().values())[:3]]
    monkeypatch.setattr("compbench.task.registry._MOUNTED", {it.id: it for it in ours})
    for task in (ours[0], ours[1], ours[0]):
        with open_run(tmp_path, "served") as run:
            run.begin(task.id, task.seed, TOOLS)
    monkeypatch.setattr("compbench.task.registry._MOUNTED", mounted := {})
    RunFolder.open(tmp_path).mount_pack()
    assert list(mounted.values()) == ours[:2]


def test_a_plan_hands_out_each_episode_once(serve):
    served = serve(plan=(TOOLS, JOBS))
    with ThreadPoolExecutor(5) as threads:
        replies = list(threads.map(served.operator.post, ["/episodes/next"] * 5))
    assert sorted(reply.json()["seed"] for reply in replies if reply.status_code == 201) == [0, 1, 2]
    assert [reply.content for reply in replies if reply.status_code == 204] == [b"", b""]
    assert served.anyone.post("/episodes/next").status_code == 401


def test_a_plan_hands_out_a_lost_episode_three_times_in_all(serve, monkeypatch):
    served, attempts = serve(plan=(TOOLS, JOBS[:1])), 0
    monkeypatch.setattr(episode, "grade", lambda *_: 1 / 0)
    while (reply := served.operator.post("/episodes/next")).status_code == 201 and attempts < 9:
        attempts += 1
        served.client(reply.json()["token"]).post("/action", content=GUESS)
    assert (attempts, stored(served.out)) == (3, [(0, 0, None)])


def test_the_operator_can_discard_an_attempt_that_the_agents_server_spoilt_but_no_verdict(serve):
    served = serve(plan=(TOOLS, JOBS[:1]))
    first = served.operator.post("/episodes/next").json()
    assert served.operator.post(f"/episodes/{first['id']}/discard").status_code == 400
    told = served.operator.post(f"/episodes/{first['id']}/discard", content="The model is down.").json()
    assert (told["status"], told["error"], told["verdict"]) == ("error", "The model is down.", None)
    second = served.operator.post("/episodes/next").json()
    served.client(second["token"]).post("/action", content=GUESS)
    assert served.operator.post(f"/episodes/{second['id']}/discard", content="It failed.").status_code == 409
    folder = RunFolder.open(served.out)
    assert [(row.status, row.attempts) for row in folder.results()] == [("finished", 2)]
    assert [attempt.error for attempt in folder.discarded()] == ["The model is down."]


def test_a_plan_and_named_episodes_do_not_mix(serve):
    named, unplanned = serve(plan=(TOOLS, JOBS)).create(), serve().operator.post("/episodes/next")
    assert (named.status_code, "/episodes/next" in named.text) == (400, True)
    assert (unplanned.status_code, "--suite" in unplanned.text) == (400, True)


@pytest.mark.parametrize(
    "selectors", [[], ["--task", "l1.knowledge.fact", "--seeds", "0-2", "--mode", "tools"]]
)
def test_after_kill_9_nothing_finished_is_lost_and_the_rest_is_missing(tmp_path, compbench, selectors):
    def play(seeds, unfinished):
        arguments = ("serve", "--port", 0, "--out", tmp_path / "run", *selectors)
        with started(*arguments, COMPBENCH_TOKEN="secret") as (server, out, _):
            url = out.readline().split()[-1]

            def post(path, token, **body):
                headers = {"Authorization": f"Bearer {token}"}
                return httpx.post(url + path, headers=headers, trust_env=False, timeout=60, **body)

            for seed in seeds:
                wanted = {"task": "l1.knowledge.fact", "seed": seed, "mode": "tools"}
                state = post(f"/episodes{'/next' * bool(selectors)}", "secret", json=wanted).json()
                assert state["seed"] == seed
                if seed not in unfinished:
                    post("/action", state["token"], content=GUESS).raise_for_status()
            server.kill()
            server.join()

    play([0, 1, 2], unfinished=[1])
    assert stored(tmp_path / "run") == [(0, 0, "finished"), (1, 0, None), (2, 0, "finished")]
    assert "0.0% to 33.3%" in compbench("report", tmp_path / "run").stdout
    play([1], unfinished=[])
    assert stored(tmp_path / "run") == [(seed, 0, "finished") for seed in range(3)]
