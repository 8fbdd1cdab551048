"""Spatial and temporal token pruning, as ExeVRM (arXiv 2603.10178) defines them.

A token is 2 x 2 patches over two frames. Pixels are normalised to run from -1 to 1.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

Frames = NDArray[np.uint8]
"""By time, row, column and colour."""
Mask = NDArray[np.bool_]
Comparison = Literal["cosine", "exact"]

PATCH = 16
TOKEN = 2 * PATCH
ALIKE_WITHIN = 3.0
LARGEST_COMPONENT = 40
SAME_ABOVE = 0.9999

_HALF = 127.5
_VEIL, _VEILED = np.array([40, 44, 90]), 0.75
_SHEET_COLUMNS, _SHEET_GAP = 3, 8


@dataclass(frozen=True)
class Pruning:
    """Each mask has a value for every token, by pair of frames, row and column."""

    background: Mask
    repeated: Mask

    @property
    def kept(self) -> Mask:
        return ~(self.background | self.repeated)


def prune(frames: Frames, comparison: Comparison = "cosine") -> Pruning:
    whole = padded(frames)
    patches = np.stack([_background(frame) for frame in whole])
    count, rows, columns = (side // 2 for side in patches.shape)
    background = np.all(patches.reshape(count, 2, rows, 2, columns, 2), axis=(1, 3, 5))
    repeated = _repeated(whole.reshape(count, 2, rows, TOKEN, columns, TOKEN * 3), comparison)
    return Pruning(background, repeated)


def padded(frames: Frames) -> Frames:
    """The last frame, row and column are repeated until they fill their tokens."""
    count, height, width, _ = frames.shape
    return np.pad(frames, [(0, count % 2), (0, -height % TOKEN), (0, -width % TOKEN), (0, 0)], mode="edge")


def over(frame: Frames, tokens: Mask) -> Mask:
    """A value for each of a frame's pixels, from one for each of its tokens."""
    return tokens.repeat(TOKEN, axis=0).repeat(TOKEN, axis=1)[: frame.shape[0], : frame.shape[1]]


def contact_sheet(frames: Frames, kept: Mask) -> Image.Image:
    """Every frame at half size, with a veil over what was dropped."""
    height, width = ((side + 1) // 2 + _SHEET_GAP for side in frames.shape[1:3])
    rows = -(-len(frames) // _SHEET_COLUMNS)
    sheet = Image.new("RGB", (_SHEET_COLUMNS * width + _SHEET_GAP, rows * height + _SHEET_GAP), "white")
    for second, frame in enumerate(frames):
        veiled = (frame * (1 - _VEILED) + _VEIL * _VEILED).astype(np.uint8)
        tile = Image.fromarray(np.where(over(frame, kept[second // 2])[..., None], frame, veiled)).reduce(2)
        draw, corner = ImageDraw.Draw(tile), (6, tile.height - 24)
        draw.text(corner, f"{second} s", "white", font_size=16, stroke_width=2, stroke_fill="black")
        row, column = divmod(second, _SHEET_COLUMNS)
        sheet.paste(tile, (column * width + _SHEET_GAP, row * height + _SHEET_GAP))
    return sheet


def _background(frame: Frames) -> Mask:
    """Patches and the joins between them lie on one grid of twice the size, where SciPy finds components."""
    rows, columns = frame.shape[0] // PATCH, frame.shape[1] // PATCH
    patches = frame.reshape(rows, PATCH, columns, PATCH * 3).transpose(0, 2, 1, 3).reshape(rows, columns, -1)
    grid = np.zeros((2 * rows - 1, 2 * columns - 1), bool)
    grid[::2, ::2] = True
    grid[1::2, ::2] = _alike(patches[:-1], patches[1:])
    grid[::2, 1::2] = _alike(patches[:, :-1], patches[:, 1:])
    components = ndimage.label(grid)[0][::2, ::2]
    large: Mask = np.bincount(components.ravel())[components] > LARGEST_COMPONENT
    return large


def _alike(patches: Frames, neighbours: Frames) -> Mask:
    alike = np.asarray(np.all(patches == neighbours, axis=-1))  # most are, and need no arithmetic
    gaps = patches[~alike].astype(np.float32) - neighbours[~alike]
    alike[~alike] = np.einsum("ij,ij->i", gaps, gaps) < (ALIKE_WITHIN * _HALF) ** 2
    return alike


def _repeated(video: Frames, comparison: Comparison) -> Mask:
    count, _, rows, _, columns, _ = video.shape
    steps = (pair.transpose(1, 3, 0, 2, 4).reshape(rows, columns, -1) for pair in video)
    reference, repeated = next(steps).copy(), np.zeros((count, rows, columns), bool)
    for same, tokens in zip(repeated[1:], steps, strict=True):
        same[:] = np.all(tokens == reference, axis=-1)
        if comparison == "cosine":
            new, old = tokens[~same] - _HALF, reference[~same] - _HALF
            lengths = np.linalg.norm(new, axis=1) * np.linalg.norm(old, axis=1)
            same[~same] = np.einsum("ij,ij->i", new, old) > SAME_ABOVE * lengths
        reference[~same] = tokens[~same]
    return repeated
