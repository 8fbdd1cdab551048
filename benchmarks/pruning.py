"""What token pruning drops and keeps of a dataset's videos: python -m benchmarks.pruning DIR [VIDEOS]"""

import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import get_args

import numpy as np
from PIL import Image

from compbench.judge import video
from compbench.judge.dataset import Dataset
from compbench.judge.pruning import Comparison, Frames, over, prune
from compbench.judge.small.ocr import text_boxes
from compbench.world.dice import Dice

LEAST_DROPPED = 0.6
SHADES = 32


def count(frames: Frames) -> Counter[str]:
    """A line of text has changed if any of its pixels has. It is kept if all of those are."""
    kept = {name: prune(frames, name).kept for name in get_args(Comparison)}
    counts = Counter({f"{name} tokens": int(mask.sum()) for name, mask in kept.items()})
    counts["tokens"] = kept["exact"].size
    screens = (np.asarray(Image.fromarray(frame).convert("L")) for frame in frames)
    for second, (before, screen) in enumerate(pairwise(screens), 1):
        changed = np.abs(screen.astype(np.int16) - before) > SHADES
        lines = [box for box in text_boxes(screen, np.ones_like(changed)) if changed[box].any()]
        counts["lines"] += len(lines)
        for name, mask in kept.items():
            lost = changed & ~over(screen, mask[second // 2])
            counts[f"{name} lines"] += sum(not lost[box].any() for box in lines)
    return counts


def main(folder: str, most: str = "100") -> int:
    dataset = Dataset.open(Path(folder))
    originals = [example.video for split in dataset.card.examples for example in dataset.examples(split)[::4]]
    names = Dice("pruning").sample(originals, min(int(most), len(originals)))
    total = sum((count(video.read(dataset.video(name))) for name in names), Counter[str]())
    print(f"{len(names)} videos, {total['tokens']:,} tokens, {total['lines']:,} changed lines of text")
    dropped = {name: 1 - total[f"{name} tokens"] / total["tokens"] for name in get_args(Comparison)}
    for name, share in dropped.items():
        lines = total[f"{name} lines"] / total["lines"]
        print(f"{name}: drops {share:.1%} of tokens, keeps {lines:.1%} of lines")
    return dropped["cosine"] < LEAST_DROPPED


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
