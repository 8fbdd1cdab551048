"""The text in a pruned video. Lines are found here, and Tesseract reads each one that looks new."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scipy import ndimage

from compbench.errors import UsageError
from compbench.judge.pruning import Comparison, Frames, Mask, over, prune

Shades = NDArray[np.uint8]
Box = tuple[slice, slice]

_EDGE = 48
"""The least difference in shade between a stroke and what is beside it."""
_WORD_GAP, _LOWEST, _TALLEST, _BESIDE = 9, 6, 28, 20
_REMEMBERED = 200_000
_texts: dict[bytes, str] = {}


@dataclass(frozen=True)
class Line:
    text: str
    x: float
    y: float
    """With `x`, as a share of the screen."""
    marked: bool = field(default=False, compare=False)
    """Something was drawn in or beside it since the frame before, such as a tick or a focus ring."""


ScreenText = Sequence[Sequence[Line]]
"""The lines on screen in each frame, from the top."""


def read(frames: Frames, pruning: Comparison) -> ScreenText:
    screens, (height, width) = list(_screens(frames, pruning)) if len(frames) else [], frames.shape[1:3]
    found = [(at, box) for at, (screen, shown) in enumerate(screens) for box in text_boxes(screen, shown)]
    texts, lines = _recognised([screens[at][0][box] for at, box in found]), [list[Line]() for _ in screens]
    for (at, box), text in zip(found, texts, strict=True):
        if text:
            marked = at > 0 and _is_marked(box, screens[at - 1][0], screens[at][0])
            lines[at].append(Line(text, box[1].start / width, box[0].start / height, marked))
    return lines


def text_boxes(screen: Shades, shown: Mask) -> list[Box]:
    """Text is where upright strokes crowd together. A stroke taller than a letter is a border."""
    strokes = np.zeros(screen.shape, bool)
    strokes[:, 1:] = (np.abs(np.diff(screen.astype(np.int16))) > _EDGE) & shown[:, 1:] & shown[:, :-1]
    borders = ndimage.minimum_filter1d(strokes, _TALLEST - 7, axis=0)
    strokes &= ~ndimage.maximum_filter(borders, (_TALLEST + 3, 9))
    groups, _ = ndimage.label(ndimage.maximum_filter(strokes, (2, _WORD_GAP)))
    boxes = [
        (slice(max(rows.start - 1, 0), rows.stop + 1), slice(max(columns.start - 2, 0), columns.stop + 1))
        for rows, columns in ndimage.find_objects(groups * strokes)
        if _LOWEST <= rows.stop - rows.start <= _TALLEST and columns.stop - columns.start > 3
    ]
    return sorted(boxes, key=lambda box: (round((box[0].start + box[0].stop) / _TALLEST), box[1].start))


def _screens(frames: Frames, pruning: Comparison) -> Iterator[tuple[Shades, Mask]]:
    """Each frame as the kept tokens alone tell it, and where it is not background."""
    masks, pair = prune(frames, pruning), np.full((2, *frames.shape[1:3]), 255, np.uint8)
    for second, frame in enumerate(frames):
        step, screen = second // 2, pair[second % 2]
        grey = np.asarray(Image.fromarray(frame).convert("L"))
        np.copyto(screen, grey, where=over(frame, masks.kept[step]))
        shown = ~over(frame, masks.background[step])
        screen[~shown] = 255
        yield screen.copy(), shown


def _is_marked(box: Box, before: Shades, screen: Shades) -> bool:
    around = box[0], slice(max(box[1].start - _BESIDE, 0), box[1].stop + _BESIDE)
    return bool((before[around].astype(np.int16) - screen[around] > _EDGE).any())


def _recognised(pictures: Sequence[Shades]) -> list[str]:
    keys = [hashlib.md5(each.tobytes() + b"%d" % len(each)).digest() for each in pictures]
    if len(_texts) > _REMEMBERED:
        _texts.clear()
    if new := {key: picture for key, picture in zip(keys, pictures, strict=True) if key not in _texts}:
        _texts.update(zip(new, _tesseract([_legible(picture) for picture in new.values()]), strict=True))
    return [_texts[key] for key in keys]


def _legible(line: Shades) -> Image.Image:
    """Dark on white, twice the size, with a margin."""
    paper = int(np.median(line))
    ink = ImageOps.autocontrast(Image.fromarray(np.abs(line.astype(np.int16) - paper).astype(np.uint8)))
    return ImageOps.invert(ImageOps.scale(ImageOps.expand(ink, 4), 2))


def _tesseract(lines: Sequence[Image.Image]) -> list[str]:
    if not (program := shutil.which("tesseract")):
        raise UsageError("The small judge needs the program Tesseract. Install tesseract-ocr, or tesseract.")
    pages = BytesIO()
    lines[0].save(pages, "TIFF", save_all=True, append_images=lines[1:], dpi=(200, 200))
    command = [program, "stdin", "stdout", "--psm", "7", "-c", "tessedit_do_invert=0"]
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    said = subprocess.run(command, input=pages.getvalue(), capture_output=True, env=environment)
    if said.returncode:
        raise UsageError(f"Tesseract failed: {' '.join(said.stderr.decode().split())[-300:]}")
    return [page.strip() for page in said.stdout.decode().split("\f")][: len(lines)]
