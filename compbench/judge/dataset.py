"""A judges' dataset as it is stored. docs/judges.md describes it for other programs."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import BaseModel

from compbench.errors import UsageError
from compbench.judge.counterfactuals import Fault
from compbench.judge.predictions import Prediction, question
from compbench.judge.video import MAX_FRAMES
from compbench.runs.files import read_versioned, replace_file
from compbench.task.version import BENCHMARK_VERSION
from compbench.train.export import trainers

FORMAT_VERSION = 1
CARD = "dataset.json"

DatasetSplit = Literal["train", "seen", "held-out"]
"""Train seeds; test seeds in the companies of training; test seeds in the other companies."""
Kind = Literal["success", "changed goal", "faulty run"]


class Example(BaseModel, frozen=True):
    task: str
    seed: int
    company: str
    split: DatasetSplit
    kind: Kind
    goal: str
    video: str
    """A path from the dataset's folder."""
    fault: Fault | None = None
    step: int | None = None
    """Of the first error."""

    @property
    def truth(self) -> Prediction:
        return Prediction.at(self.step)

    def row(self) -> str:
        asked = f"<video>{trainers.without_placeholders(question(self.goal))}"
        conversation = [{"from": "human", "value": asked}, {"from": "gpt", "value": str(self.truth)}]
        return json.dumps({"conversations": conversation, "videos": [self.video], **dict(self)})


class Card(BaseModel, frozen=True):
    format_version: int = FORMAT_VERSION
    benchmark_version: int = BENCHMARK_VERSION
    examples: dict[DatasetSplit, dict[str, int]]
    """By kind."""
    left_out: dict[str, int]
    """Episodes, by reason."""


@dataclass(frozen=True)
class Dataset:
    path: Path
    card: Card

    @classmethod
    def write(cls, path: Path, examples: Sequence[Example], left_out: Iterable[str]) -> Self:
        every = {split: [it for it in examples if it.split == split] for split in get_args(DatasetSplit)}
        splits = {split: its for split, its in every.items() if its}
        for split, its in splits.items():
            replace_file(path / f"{split}.jsonl", "".join(f"{each.row()}\n" for each in its).encode())
        entry = {"formatting": "sharegpt", "columns": {"messages": "conversations", "videos": "videos"}}
        register = {split: {"file_name": f"{split}.jsonl", **entry} for split in splits}
        replace_file(path / "dataset_info.json", json.dumps(register, indent=2).encode())
        if "train" in splits:
            replace_file(path / "train.yaml", _settings(splits["train"]).encode())
        kinds = {split: dict(Counter(each.kind for each in its)) for split, its in splits.items()}
        card = Card.model_validate({"examples": kinds, "left_out": dict(Counter(left_out).most_common())})
        replace_file(path / CARD, card.model_dump_json(indent=2).encode())
        return cls(path, card)

    @classmethod
    def open(cls, path: Path) -> Self:
        unreadable = f"{path} has no readable {CARD}. Name a folder that `compbench judge dataset` finished."
        return cls(path, read_versioned(path / CARD, Card, FORMAT_VERSION, unreadable))

    def examples(self, split: DatasetSplit) -> list[Example]:
        if split not in self.card.examples:
            seeds = "train" if split == "train" else "test"
            raise UsageError(f"{self.path} has no {split} examples. Add a larger run with --split {seeds}.")
        file = self.path / f"{split}.jsonl"
        try:
            lines = filter(str.strip, file.read_text("utf-8-sig").split("\n"))
            examples = list(map(Example.model_validate_json, lines))
        except (OSError, ValueError):
            examples = []
        if Counter(each.kind for each in examples) != self.card.examples[split]:
            raise UsageError(f"{file} is missing or damaged. Repeat `compbench judge dataset` to mend it.")
        return examples

    def video(self, name: str) -> Path:
        """A dataset may come from someone else, and its videos may be sent to a server."""
        if not (file := self.path / name).resolve().is_relative_to(self.path.resolve()):
            raise UsageError(f"The video {name!r} is outside {self.path}. Put the file itself in the folder.")
        return file


def _settings(examples: Sequence[Example]) -> str:
    """By default LLaMA-Factory cuts the rows, and shrinks the frames until nothing in them can be read."""
    cutoff_len = trainers.most_tokens(max(len(each.row()) for each in examples), MAX_FRAMES)
    frames = {"video_fps": 1.0, "video_maxlen": MAX_FRAMES, "video_max_pixels": trainers.PICTURE_PIXELS}
    return trainers.for_llama_factory("train", cutoff_len, **frames)
