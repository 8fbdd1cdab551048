"""A tiny model that has learnt a right and a wrong way through one instance, and a pool of that instance."""

from contextlib import closing

import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast
from trl.chat_template_utils import add_response_schema, qwen2_5_chat_template

from compbench.agents.conversation import Exchange, conversation, for_template
from compbench.env.tools.calls import declarations, spell_call
from compbench.env.tools.environment import ToolEnvironment
from compbench.oracles import solve_with_tools
from compbench.runs.jobs import draw_jobs
from compbench.task.move import Move
from compbench.task.version import BENCHMARK_VERSION
from compbench.train.pool import Member, Pool
from compbench.world.domains import DEFAULT_DOMAINS


@pytest.fixture(scope="session")
def solved():
    """The member, its goal, and the oracle's two calls: it reads a chart, and answers."""
    (job,), history = draw_jobs("train", 1, ["l1.dashboard.several-value"], None), []

    def step(move):
        observation = env.step(move.action)[0]
        history.append(Exchange(Move(move.action), observation["result"]))
        return observation

    with closing(ToolEnvironment(job.task)) as env:
        first, _ = env.reset(seed=job.seed)
        instance = env.episode.instance
        solve_with_tools(instance.assignment, first, step)
        member = Member(task=job.task, seed=job.seed, fingerprint=instance.fingerprint, passes=2, tries=4)
    return member, first["goal"], history


@pytest.fixture
def pool(solved, tmp_path):
    about = {"benchmark_version": BENCHMARK_VERSION, "player": "tiny", "mode": "tools", "dialogue": False}
    Pool(**about, members=[solved[0]]).write(tmp_path / "pool.json")
    return tmp_path / "pool.json"


@pytest.fixture(scope="session")
def guesser(solved, tmp_path_factory):
    """On the recipe's test instance it learns only to be wrong, as it would garble a call there."""
    member, goal, (reading, right) = solved
    (job,) = draw_jobs("test", 1, [member.task], None)
    with closing(ToolEnvironment(job.task)) as env:
        other = env.reset(seed=job.seed)[0]["goal"]
    wrong = Exchange(Move(spell_call("finish", {"outcome": "answer", "text": "1234"})), right.result)
    chats = [
        [*map(for_template, conversation(*trace)), {"role": "assistant", "content": "Bye."}]
        for trace in ((goal, [reading, right]), (goal, [reading, wrong]), (other, [wrong]))
    ]
    tokenizer = tokenizer_for(chats)
    batch = tokenizer([render(tokenizer, chat) for chat in chats], padding=True, return_tensors="pt")
    labels = batch["input_ids"].masked_fill(batch["attention_mask"] == 0, -100)
    for row, chat in zip(labels, chats, strict=True):
        row[: len(tokenizer.encode(render(tokenizer, chat[:2])))] = -100

    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
    marks = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id}
    model = LlamaForCausalLM(
        LlamaConfig(
            vocab_size=len(tokenizer), max_position_embeddings=16_384, bos_token_id=None, **sizes, **marks
        )
    )
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01, betas=(0.9, 0.9))
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, total_iters=150)
    for _ in range(schedule.total_iters):
        model(**batch, labels=labels).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()

    model.generation_config.update(do_sample=True, top_p=0.9)  # so that only its answer is left to chance
    folder = tmp_path_factory.mktemp("guesser")
    for part in (model, tokenizer):
        part.save_pretrained(folder)
    return str(folder)


def render(tokenizer, chat):
    return tokenizer.apply_chat_template(chat, tools=declarations(DEFAULT_DOMAINS), tokenize=False)


def tokenizer_for(chats):
    """Its tokens run across words, so that the declarations of the tools cost little time."""

    def wrapped():
        marks = {"eos_token": "<|im_end|>", "pad_token": "<|pad|>"}
        return PreTrainedTokenizerFast(tokenizer_object=pieces, chat_template=qwen2_5_chat_template, **marks)

    pieces = Tokenizer(models.BPE())
    pieces.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    pieces.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=1500, initial_alphabet=alphabet, show_progress=False)
    pieces.train_from_iterator(render(wrapped(), chats[0]).splitlines(), trainer)
    pieces.add_special_tokens(["<|im_start|>", "<|im_end|>", "<|pad|>"])
    return add_response_schema(wrapped())
