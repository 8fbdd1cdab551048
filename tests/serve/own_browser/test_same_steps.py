import json

import httpx
from playwright.sync_api import expect

from compbench.play.pages import published
from compbench.runs.folder import StoredEpisode
from compbench.runs.format import Job, Settings
from compbench.runs.play import play
from compbench.runs.transcription import transcribe
from compbench.view.pages import viewer


def verbs(actions):
    return [action.partition("(")[0] for action in actions]


def test_the_oracles_actions_get_the_same_steps_and_verdict_in_a_shift(visit):
    """It is cut off soon after its first decision."""
    ours = play("oracle", Settings(observe="text", max_steps=48), Job(task="l4.payables.4", seed=0))
    agent = visit(task="l4.payables.4", seed=0, max_steps=48)
    agent.repeat(ours.result.actions)
    assert agent.served.ended.get(timeout=30).status == ours.result.status == "step_limit"
    assert verbs(agent.result.actions) == verbs(ours.result.actions)
    verdict = agent.folder.grading(agent.result).verdict
    assert [decided.step > 0 for case in verdict.cases for decided in case.done] == [True]
    assert verdict == ours.grading.verdict  # with the step of each decision


def test_an_episode_in_frames_is_played_again_into_the_steps_that_ours_would_have_had(visit, seed_in):
    task = "l1.create.incident"
    job = Job(task=task, seed=seed_in(task, "brackenholt"))
    ours = play("oracle", Settings(observe="text"), job)
    agent = visit(task=task, seed=job.seed)
    agent.repeat(ours.result.actions)
    again = transcribe(StoredEpisode(agent.folder, job), "text")
    assert again.grading == ours.grading == agent.folder.grading(job)
    assert [(it.tree, it.action) for it in again.steps] == [(it.tree, it.action) for it in ours.steps]


def test_export_and_replay_play_it_again_and_leave_out_what_goes_otherwise(visit, compbench, tmp_path):
    job = Job(task="l1.menu.impersonate", seed=0)
    ours = play("oracle", Settings(observe="text"), job)
    seen = visit(task=job.task, seed=job.seed)
    seen.repeat(["goto('/user')", *ours.result.actions])  # the first is refused, and costs a step

    unseen = visit(task=job.task, seed=job.seed)
    unseen.page.goto(f"{unseen.site}/impersonate")
    colleague = ours.grading.outcome.impersonated
    unseen.content().locator("#field-user").evaluate("(box, name) => (box.value = name)", colleague)
    unseen.content().get_by_role("button", name="Impersonate", exact=True).click()
    expect(unseen.page.locator("#user-name")).to_contain_text("(impersonated)")
    unseen.end()
    run, out = seen.folder, tmp_path / "rows.jsonl"
    assert [result.success for result in run.results()] == [True, True]

    replayed = json.loads(compbench("replay", run.path, "--workers", 1, "--json").stdout)
    ((difference,),) = [each["differences"] for each in replayed["others"]]
    assert (replayed["same"], difference["part"]) == (1, "verdict")
    card = json.loads(compbench("export", run.path, "--out", out, "--allow-test", "--json").stdout)
    assert (card["episodes"], card["unrepeated_episodes"], card["left_out"]) == (1, 1, {"error": 1})
    assert "as they went otherwise there: 1." in out.with_suffix(".jsonl.md").read_text()
    rows = [json.loads(line) for line in out.open()]
    for row, step in zip(rows, ours.steps[:-1], strict=True):
        assert f"<action>{step.action}</action>" in row["completion"][0]["content"]
    refused = compbench("export", run.path, "--out", tmp_path / "other.jsonl", "--observe", "screenshot")
    assert (refused.returncode, "get bids" in refused.stderr) == (2, True)

    assert "0 of 2 verdicts changed" in compbench("regrade", run.path).stdout
    assert compbench("report", run.path).returncode == 0
    with published(viewer([run])) as url:
        assert "goto(&#39;/impersonate&#39;)" in httpx.get(f"{url}1/{job.task}/0-1/1", trust_env=False).text
