"""The rows in verl's real dataset, and the loop in its real worker. Only the generator is scripted."""

import asyncio
import json
from contextlib import closing
from pathlib import Path

import pytest
import verl
from hydra import compose, initialize_config_dir
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast, Qwen2Config
from verl.experimental.agent_loop import AgentLoopWorker
from verl.protocol import DataProto
from verl.utils.dataset.rl_dataset import RLHFDataset, collate_fn
from verl.workers.rollout.replica import TokenOutput

from compbench.agents.conversation import Exchange, conversation, for_template
from compbench.env.episode import Episode
from compbench.env.tools.calls import declarations, split_call
from compbench.env.tools.environment import ToolEnvironment
from compbench.env.tools.reads import Describe
from compbench.errors import ServerError, UsageError
from compbench.oracles import solve_with_tools
from compbench.task.move import Move
from compbench.task.version import BENCHMARK_VERSION
from compbench.train.pool import Member, Pool
from compbench.train.verl import write_rows
from compbench.world.domains import DEFAULT_DOMAINS

TASK, SEED = "l1.create.problem", 10_000


@pytest.fixture(scope="module")
def solved(request):
    """The member, its goal and the oracle's calls."""
    task, history = getattr(request, "param", TASK), []

    def step(move):
        observation = env.step(move.action)[0]
        history.append(Exchange(Move(move.action), observation["result"]))
        return observation

    with closing(ToolEnvironment(task)) as env:
        first, _ = env.reset(seed=SEED)
        instance = env.episode.instance
        solve_with_tools(instance.assignment, first, step)
        member = Member(task=task, seed=SEED, fingerprint=instance.fingerprint, passes=2, tries=4)
    return member, first["goal"], history


@pytest.fixture
def pool(solved, tmp_path):
    about = {"benchmark_version": BENCHMARK_VERSION, "player": "tiny", "mode": "tools", "dialogue": False}
    Pool(**about, members=[solved[0]]).write(tmp_path / "pool.json")
    return tmp_path / "pool.json"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The folder of a model with no weights, whose tokens are bytes."""
    folder, alphabet = tmp_path_factory.mktemp("model"), sorted(pre_tokenizers.ByteLevel.alphabet())
    pieces = Tokenizer(models.BPE({letter: id for id, letter in enumerate(alphabet)}, []))
    pieces.pre_tokenizer, pieces.decoder = pre_tokenizers.ByteLevel(False), decoders.ByteLevel()
    pieces.add_special_tokens(["<|im_start|>", "<|im_end|>", "<|endoftext|>"])
    template = Path(__file__).with_name("chat_template.jinja").read_text()
    marks = {"eos_token": "<|im_end|>", "pad_token": "<|endoftext|>"}
    PreTrainedTokenizerFast(tokenizer_object=pieces, chat_template=template, **marks).save_pretrained(folder)
    Qwen2Config(architectures=["Qwen2ForCausalLM"]).save_pretrained(folder)
    return folder


class Generator:
    """Each request has a script of its own. A reply is a text, or all that the server returns."""

    def __init__(self, scripts):
        self.scripts, self.playing, self.generated = iter(scripts), {}, []

    async def generate(self, request_id, *, prompt_ids, sampling_params):
        if request_id not in self.playing:
            self.playing[request_id] = iter(next(self.scripts))
        if not isinstance(reply := next(self.playing[request_id]), str):
            return reply
        ids = self.tokenizer.encode(f"{reply}<|im_end|>")[: sampling_params["max_tokens"]]
        self.generated.append(ids)
        versions = dict.fromkeys(("min_global_steps", "max_global_steps"), len(self.generated))
        return TokenOutput(token_ids=ids, log_probs=[-0.5] * len(ids), extra_fields=versions)


@pytest.fixture
def roll_out(model, pool, tmp_path):
    """A group of rollouts, one for each script, and the generator."""

    def run(*scripts, reward="success", prompt=10_000, response=8000):
        write_rows(pool, rows := tmp_path / "train.parquet", reward=reward)
        loops = Path(__file__).parents[3] / "examples" / "verl_loop.yaml"
        settings = [
            f"data.max_prompt_length={prompt}",
            f"data.max_response_length={response}",
            f"+data.cache_dir={tmp_path}",
            f"actor_rollout_ref.model.path={model}",
            "actor_rollout_ref.rollout.name=vllm",
            "actor_rollout_ref.rollout.calculate_log_probs=true",
            "actor_rollout_ref.rollout.multi_turn.format=hermes",
            f"actor_rollout_ref.rollout.agent.agent_loop_config_path={loops}",
        ]
        with initialize_config_dir(str(Path(verl.__file__).parent / "trainer" / "config"), version_base=None):
            config = compose("ppo_trainer", settings)
        worker = AgentLoopWorker(config, generator := Generator(scripts))
        generator.tokenizer = worker.tokenizer
        (row,) = RLHFDataset(str(rows), worker.tokenizer, config.data)
        batch = DataProto.from_single_dict(collate_fn([row] * len(scripts)))
        return asyncio.run(worker.generate_sequences(batch)), generator

    return run


@pytest.fixture
def worlds(monkeypatch):
    """Says of each episode staged since whether its database is closed."""
    episodes, stage = [], Episode.__init__

    def watched(episode, *arguments):
        stage(episode, *arguments)
        episodes.append(episode)

    monkeypatch.setattr(Episode, "__init__", watched)
    return lambda: [episode.session.world.store.connection.closed for episode in episodes]


def call(name, arguments):
    return f"<tool_call>{json.dumps({'name': name, 'arguments': arguments})}</tool_call>"


@pytest.fixture
def oracle(solved):
    return [call(*split_call(each.move.action)) for each in solved[2]]


def rewards(output):
    return output.batch["rm_scores"].sum(dim=1).tolist()


def shown(output, generator):
    ids = output.batch["input_ids"][0][output.batch["attention_mask"][0] == 1]
    return generator.tokenizer.decode(ids)


def test_the_model_sees_the_llm_agents_conversation_and_learns_only_its_own_ids(roll_out, oracle, solved):
    (output, generator), (_, goal, history) = roll_out(oracle), solved
    agents = [*map(for_template, conversation(goal, history))][:-1]
    whole = generator.tokenizer.apply_chat_template(agents, declarations(DEFAULT_DOMAINS), tokenize=False)
    assert shown(output, generator) == whole.removesuffix("\n")
    own = output.batch["response_mask"][0] == 1
    assert output.batch["responses"][0][own].tolist() == [id for ids in generator.generated for id in ids]
    assert output.batch["rollout_log_probs"][0].tolist() == (own * -0.5).tolist()
    assert [output.non_tensor_batch[f"{end}_global_steps"][0] for end in ("min", "max")] == [1, len(oracle)]
    assert rewards(output) == [1]


def test_each_rollout_of_a_group_has_a_world_and_a_verdict_of_its_own(roll_out, oracle, worlds):
    output, _ = roll_out(oracle, oracle[-1:], oracle)
    assert sorted(rewards(output)) == [0, 1, 1]
    assert output.non_tensor_batch["acc"].tolist() == rewards(output)
    assert worlds() == [True] * 4


def test_the_calls_of_one_reply_are_made_in_turn_and_none_after_finish(roll_out, oracle):
    *_, create, finish = oracle
    output, _ = roll_out([oracle[0] + oracle[1], create + finish + create], [finish + create])
    assert sorted(rewards(output)) == [0, 1]


def test_plain_text_goes_to_the_requester_or_ends_the_episode(roll_out, oracle):
    output, generator = roll_out(["Is it urgent?", call("fly", [7]), oracle[-2], "DONE"])
    assert rewards(output) == [1]
    assert "I have nothing to add" in shown(output, generator)
    assert "There is no tool 'fly'" in shown(output, generator)


def test_progress_can_be_the_reward(roll_out, oracle):
    output, _ = roll_out([oracle[-2], *oracle[-2:]], reward="progress")
    assert 0 < rewards(output)[0] < 1
    assert output.non_tensor_batch["acc"].tolist() == [0]


@pytest.mark.parametrize("spare", [5, 200], ids=["for a result", "for a reply"])
def test_a_rollout_with_no_more_room_fails_and_keeps_its_progress(roll_out, oracle, spare):
    output, generator = roll_out([oracle[-2], " " * 200 + oracle[-1]], response=len(oracle[-2]) + spare)
    assert rewards(output) == [0]
    assert output.non_tensor_batch["progress"][0] > 0
    assert output.batch["response_mask"].sum() == sum(map(len, generator.generated))


@pytest.mark.parametrize("solved", ["l4.payables.4"], indirect=True)
def test_a_shift_is_played_with_its_own_tools(roll_out, oracle):
    output, generator = roll_out(oracle, oracle[-1:], prompt=20_000, response=100_000)
    assert sorted(rewards(output)) == [0, 1]
    assert '"name": "query_buyer"' in shown(output, generator)


def test_the_step_limit_ends_a_rollout(roll_out):
    output, generator = roll_out([call("fly", {}) * 25] * 3, response=20_000)
    assert (rewards(output), len(generator.generated)) == ([0], 2)


def test_a_fault_in_a_tool_is_raised_and_not_scored(roll_out, oracle, worlds, monkeypatch):
    monkeypatch.setattr(Describe, "run", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        roll_out(oracle)
    assert worlds() == [True] * 2


@pytest.mark.parametrize("reply", [{"token_ids": []}, {"token_ids": [7], "stop_reason": "aborted"}])
def test_a_fault_of_the_server_is_raised_and_not_scored(roll_out, reply):
    with pytest.raises(ServerError):
        roll_out([TokenOutput(**reply)])


def test_a_prompt_that_verl_would_cut_is_refused(roll_out, oracle):
    with pytest.raises(UsageError, match=r"Raise data\.max_prompt_length"):
        roll_out(oracle, prompt=3000)


@pytest.mark.parametrize("name", ["train.json", "old.parquet"])
def test_rows_go_to_a_new_parquet_file(pool, tmp_path, name):
    (tmp_path / "old.parquet").touch()
    with pytest.raises(UsageError, match="Name a new file"):
        write_rows(pool, tmp_path / name)
