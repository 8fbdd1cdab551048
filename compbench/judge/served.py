"""A vision model behind an OpenAI-compatible server. It is sent a picture for each frame."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from compbench.agents.client import consult
from compbench.agents.model import Model, picture_part
from compbench.agents.steps import storable
from compbench.env.pictures import png
from compbench.judge.predictions import Prediction, question
from compbench.judge.pruning import Comparison, Frames, over, prune


@dataclass(frozen=True)
class ServedJudge:
    model: Model
    pruning: Comparison | None

    def __call__(self, goal: str, frames: Frames) -> Prediction:
        parts: list[Any] = []
        for caption, picture in self._pictures(frames):
            parts += [{"type": "text", "text": caption}, picture_part(png(Image.fromarray(picture)))]
        parts.append({"type": "text", "text": question(goal)})
        return Prediction.read(storable(consult(self.model, [{"role": "user", "content": parts}]).text))

    def _pictures(self, frames: Frames) -> Iterator[tuple[str, Frames]]:
        """Tokens are out of reach, so pruning can only leave a frame out, or crop it to what is kept."""
        kept = prune(frames, self.pruning).kept if self.pruning and len(frames) else None
        for second, frame in enumerate(frames):
            time = f"<{second:.1f} seconds>"
            is_repeat = second > 0 and np.array_equal(frame, frames[second - 1])
            if kept is None:
                yield time, frame
            elif (pixels := over(frame, kept[second // 2])).any() and not is_repeat:
                rows, columns = (np.flatnonzero(pixels.any(axis=axis)) for axis in (1, 0))
                part = frame[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
                where = f" Only what is new, from x={columns[0]}, y={rows[0]}."
                yield time + where * (part.shape != frame.shape), part
