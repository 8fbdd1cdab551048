"""TRL's real GRPOTrainer, which samples from a tiny model and is rewarded by the real grader."""

import json
import os
import socket
import subprocess
import sys
from contextlib import closing
from copy import deepcopy
from pathlib import Path

import pytest
import torch
from transformers import AutoModelForCausalLM, TrainerCallback
from trl import GRPOConfig, GRPOTrainer

from compbench.agents.conversation import conversation
from compbench.env.episode import Episode
from compbench.env.tools.calls import declarations, split_call
from compbench.env.tools.reads import ReadReport
from compbench.train.pool import Pool
from compbench.train.trl import grpo_arguments
from compbench.world.domains import DEFAULT_DOMAINS

GROUP = 8


@pytest.fixture
def trainer(guesser, pool, tmp_path):
    """With no weight decay and no KL term, only a difference of rewards can move a weight."""

    def make(**settings):
        sizes = {"num_generations": GROUP, "per_device_train_batch_size": GROUP, "max_completion_length": 300}
        rates = {"max_steps": 3, "learning_rate": 1e-4, "weight_decay": 0, "beta": 0, "top_p": 0.9, "seed": 0}
        plain = {"use_cpu": True, "bf16": False, "gradient_checkpointing": False, "save_strategy": "no"}
        config = GRPOConfig(str(tmp_path / "out"), logging_steps=1, **sizes | rates | plain | settings)
        return GRPOTrainer(guesser, args=config, **grpo_arguments(pool))

    return make


@pytest.fixture
def worlds(monkeypatch):
    """Says of each episode staged since whether its database is closed."""
    episodes, stage = [], Episode.__init__

    def watched(episode, *arguments):
        stage(episode, *arguments)
        episodes.append(episode)

    monkeypatch.setattr(Episode, "__init__", watched)
    return lambda: [episode.session.world.store.connection.closed for episode in episodes]


def changed(model, folder):
    before = AutoModelForCausalLM.from_pretrained(folder).state_dict()
    return [not torch.equal(before[name], weight) for name, weight in model.state_dict().items()]


def test_rewards_differ_within_a_group_and_the_weights_change(trainer, guesser, solved, worlds):
    grpo, (_, goal, (reading, right)) = trainer(), solved
    read, groups = [], []

    class KeepGroups(TrainerCallback):
        def on_step_end(self, *_, **__):
            groups.append(deepcopy(grpo._logs))

    grpo.add_callback(KeepGroups)
    grpo.model.get_input_embeddings().register_forward_pre_hook(lambda _, ids: read.append(ids[0].tolist()))
    assert grpo.train().global_step == 3

    first = groups[0]  # by the last, the model may have learnt the answer
    rewards, completions = first["rewards"]["verdict"], first["completion"]
    assert len(rewards) == GROUP
    assert set(rewards) == {0.0, 1.0}
    answer = str(split_call(right.move.action)[1])
    assert list(rewards) == [float(answer in str(messages)) for messages in completions]
    assert reading.result in [message["content"] for messages in completions for message in messages]
    assert [advantage > 0 for advantage in first["advantages"]] == list(map(bool, rewards))
    assert all(changed(grpo.model, guesser))
    assert worlds() == [True] * (1 + 3 * GROUP)

    tokenizer = grpo.processing_class
    agents = tokenizer.apply_chat_template(
        conversation(goal, []), declarations(DEFAULT_DOMAINS), add_generation_prompt=True
    )
    assert read[0] == [agents["input_ids"]] * GROUP


def test_rollouts_that_run_out_of_tokens_all_fail_and_move_no_weight(trainer, guesser, worlds):
    grpo = trainer(max_completion_length=2, max_steps=1)
    grpo.train()
    assert list(grpo._logs["rewards"]["verdict"]) == [0.0] * GROUP
    assert not any(changed(grpo.model, guesser))
    assert worlds() == [True] * (1 + GROUP)


def test_a_fault_in_a_tool_stops_the_training_although_trl_catches_it(trainer, guesser, worlds, monkeypatch):
    monkeypatch.setattr(ReadReport, "run", lambda *_: 1 / 0)
    grpo = trainer()
    with pytest.raises(ZeroDivisionError, match=r"The harness failed in l1\.dashboard"):
        grpo.train()
    assert not any(changed(grpo.model, guesser))
    assert worlds() == [True] * (1 + GROUP)


@pytest.fixture
def by_hand(pool):
    """The reward for some calls and a last message, given as TRL gives them."""
    arguments = grpo_arguments(pool)
    environment, (reward,) = arguments["environment_factory"](), arguments["reward_funcs"]
    tools = {tool.__name__: tool for name, tool in vars(environment).items() if name.startswith("tool")}

    def play(calls, text):
        environment.reset(**arguments["train_dataset"][0])
        results = [json.loads(tools[name](**given)) for name, given in calls]
        last = {"role": "assistant", "content": text}
        return *reward(environments=[environment], completions=[[last]]), results

    return play


def test_nothing_after_finish_alters_the_reward(by_hand, solved):
    right, wrong = split_call(solved[2][-1].move.action), ("finish", {"outcome": "done"})
    reward, results = by_hand([right, wrong], "DONE")
    assert (reward, results[1]) == (1, {"error": "The episode is over. Make no more calls."})
    assert by_hand([wrong, right], f"ANSWER: {right[1]['text']}")[0] == 0


def test_an_answer_in_plain_text_ends_the_episode_as_it_does_in_the_probe(by_hand, solved):
    answer = split_call(solved[2][-1].move.action)[1]["text"]
    assert by_hand([], f"ANSWER: {answer}")[0] == 1
    assert by_hand([], f"It may be {answer}.")[0] == 0


def test_wrong_arguments_are_the_models_mistake_and_no_fault(by_hand):
    reward, (result,) = by_hand([("query", {"self": "\ud800", "table": 7})], "")
    assert reward == 0
    assert "query takes table" in result["error"]


def test_the_recipe_probes_pools_trains_and_reports(guesser, solved, tmp_path):
    with closing(socket.create_server(("127.0.0.1", 0))) as free:
        port = free.getsockname()[1]
    settings = {
        "TASKS": solved[0].task,
        "EPISODES": "1",
        "REPEATS": "6",
        "RUN": "--workers 1 --max-steps 2",
        "SERVE": "transformers serve MODEL --default-seed 0",
        "PORT": str(port),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    recipe = Path(__file__).parents[3] / "examples" / "grpo.sh"
    command = [recipe, guesser, tmp_path, "--max_steps", "2", "--max_completion_length", "300"]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    (member,) = Pool.read(tmp_path / "pool.json").members
    assert member.fingerprint == solved[0].fingerprint
    assert any(changed(AutoModelForCausalLM.from_pretrained(tmp_path / "model"), guesser))
    for words in ("pool-after", "test-after", "Instances passed always", "Instances passed at least once"):
        assert words in done.stdout
