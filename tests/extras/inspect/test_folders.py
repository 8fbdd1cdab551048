"""From Inspect's options to run folders."""

from pathlib import Path

import pytest
from inspect_ai import eval_set, score

from compbench.errors import UsageError
from compbench.harnesses.inspect.scoring import grader
from compbench.harnesses.inspect.task import run
from compbench.runs.folder import RunFolder
from compbench.task.suites import suite
from tests.extras.inspect.conftest import MODEL, TASK, figures, rows
from tests.extras.inspect.scripted import refusal, reply

FINISH = reply(("finish", {"outcome": "done"}))
MODELS = [MODEL, "openai-api/scripted/two"]


@pytest.fixture(autouse=True)
def finishing(model):
    model.follows(FINISH)


def test_a_suites_instances_are_the_samples():
    assert [sample.id for sample in run(suite="smoke").dataset] == [f"{id}/{n}" for id, n in suite("smoke")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "Say what to run"),
        ({"suite": "smok"}, "smoke"),
        ({"suite": "smoke", "mode": "tool"}, "mode.*'browser' or 'tools'"),
        ({"suite": "smoke", "mode": "tools", "observe": "full"}, "has no pages"),
        ({"suite": "smoke", "max_steps": 0}, "at least 1"),
        ({"split": "dev", "episodes": 2}, "split.*'train' or 'test'"),
        ({"split": "test", "episodes": -1}, "at least 1"),
    ],
)
def test_a_wrong_argument_is_named(arguments, cause):
    with pytest.raises(UsageError, match=cause):
        run(**arguments)


@pytest.mark.parametrize(
    ("options", "seeds"), [({"limit": 2}, [0, 1]), ({"sample_id": f"{TASK}/3"}, [3])], ids=["limit", "id"]
)
def test_the_plan_is_the_samples_that_are_left_and_epochs_are_repeats(evaluate, options, seeds):
    log = evaluate({"seeds": "0-4"}, epochs=2, **options)
    assert [(row.seed, row.repeat) for row in rows()] == [(seed, n) for seed in seeds for n in (0, 1)]
    assert set(RunFolder.open(Path("run")).manifest.jobs) == {row.job for row in rows()}
    assert figures(log)["accuracy"] == 0


def test_each_model_has_its_folder(evaluate):
    evaluate({"out": "runs/{model}"}, model=MODELS)
    players = {path.name: RunFolder.open(path).manifest.player for path in Path("runs").iterdir()}
    assert players == {name.replace("/", "-"): f"inspect:{name}" for name in MODELS}


@pytest.mark.parametrize("change", [{"model": MODELS[1]}, {"temperature": 1}, {"token_limit": 999}], ids=str)
def test_a_folder_takes_no_other_agent(evaluate, model, change):
    evaluate()
    refused = evaluate(**change)
    assert (refused.status, refused.results, len(model.requests)) == ("error", None, 1)
    assert "holds a run with" in refused.error.message


def test_an_eval_set_retries_into_the_same_folder(model, usual):
    model.reply_to = lambda _: refusal(404, "Restarting") if len(model.requests) == 1 else FINISH
    task = run(task=TASK, seeds="0-1", mode="tools")
    succeeded, (log,) = eval_set(task, "logs", retry_attempts=2, **usual)
    (out,) = Path("runs").iterdir()
    assert (succeeded, figures(log)["accuracy"], len(rows(out)), len(model.requests)) == (True, 0, 2, 3)
    assert len(RunFolder.open(out).discarded()) == 1


def test_an_unscored_log_has_its_folder_and_can_be_scored_later(evaluate):
    log = evaluate(score=False)
    assert (len(rows()), log.samples[0].scores) == (1, {})
    (sample,) = score(log, grader(), display="none").samples
    assert sample.scores["grader"].explanation.startswith("Not passed")


def test_prices_are_used_and_no_key_is_stored(evaluate):
    key = "sk-0123456789abcdef"
    evaluate({"prices": ["input=1000000", "output=0"]}, extra_body={"api_key": key})
    assert rows()[0].cost == 100
    assert key not in Path("run/manifest.json").read_text()
