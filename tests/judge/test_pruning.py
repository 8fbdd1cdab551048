import math
from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from compbench.judge.pruning import contact_sheet, prune


def normalised(frames, second, top, left, size):
    """A square of pixels. Past an edge, the last frame, row or column goes on."""
    frame = frames[min(second, len(frames) - 1)]
    rows = frame.take(range(top, top + size), axis=0, mode="clip")
    return rows.take(range(left, left + size), axis=1, mode="clip").ravel() / 255 * 2 - 1


def large_patches(frames, second, rows, columns):
    patches = {
        (r, c): normalised(frames, second, 16 * r, 16 * c, 16)
        for r, c in product(range(rows), range(columns))
    }
    large, unvisited = set(), set(patches)
    while unvisited:
        component = [unvisited.pop()]
        for r, c in component:
            for other in unvisited & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}:
                if np.linalg.norm(patches[r, c] - patches[other]) < 3:
                    unvisited.remove(other)
                    component.append(other)
        if len(component) > 40:
            large.update(component)
    return large


def plainly_kept(frames, comparison):
    steps, rows, columns = (
        math.ceil(side / size) for side, size in zip(frames.shape, (2, 32, 32), strict=False)
    )
    large = [large_patches(frames, second, 2 * rows, 2 * columns) for second in range(2 * steps)]
    kept = np.zeros((steps, rows, columns), bool)
    for row, column in product(range(rows), range(columns)):
        reference = None
        for step in range(steps):
            seconds = (2 * step, 2 * step + 1)
            token = np.concatenate(
                [normalised(frames, second, 32 * row, 32 * column, 32) for second in seconds]
            )
            if reference is None:
                new = True
            elif comparison == "exact":
                new = not np.array_equal(token, reference)
            else:
                new = token @ reference / math.sqrt((token @ token) * (reference @ reference)) <= 0.9999
            if new:
                reference = token
            patches = product(seconds, (2 * row, 2 * row + 1), (2 * column, 2 * column + 1))
            kept[step, row, column] = new and any((r, c) not in large[second] for second, r, c in patches)
    return kept


@st.composite
def videos(draw):
    """A plain screen on which boxes, noise and faint marks come and stay."""
    height, width = draw(st.integers(90, 150)), draw(st.integers(90, 170))
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    screen, frames = np.full((height, width, 3), draw(st.integers(0, 255)), np.uint8), []
    for _ in range(draw(st.integers(1, 7))):
        for spread in draw(st.lists(st.sampled_from([0, 2, 12, 255]), max_size=3)):
            top, left, down, across = random.integers(0, [height, width, 70, 70])
            area = screen[top : top + down, left : left + across]
            change = random.integers(-spread, spread + 1, area.shape) if spread else random.integers(-20, 20)
            area[:] = np.clip(area.astype(int) + change, 0, 255)
        frames.append(screen.copy())
    return np.stack(frames)


@settings(max_examples=60)
@given(videos(), st.sampled_from(["cosine", "exact"]))
def test_pruning_agrees_with_a_plain_implementation(frames, comparison):
    assert prune(frames, comparison).kept.tolist() == plainly_kept(frames, comparison).tolist()


def screen(count, height=160, width=160):
    return np.full((count, height, width, 3), 255, np.uint8)


def test_a_plain_area_of_forty_patches_is_kept_and_a_larger_one_is_dropped():
    assert prune(screen(2, 32, 20 * 16)).kept.all()
    assert not prune(screen(2, 32, 22 * 16)).kept.any()


def test_only_the_exact_comparison_sees_a_flat_change_of_shade():
    frames = screen(4)
    frames[:2, :32, :32], frames[2:, :32, :32] = 10, 70
    assert [prune(frames, how).kept[:, 0, 0].tolist() for how in ("cosine", "exact")] == [
        [True, False],
        [True, True],
    ]


def test_the_sheet_veils_just_what_was_dropped():
    frames = screen(2)
    frames[:, :32, :32] = (200, 0, 0)
    sheet = contact_sheet(frames, prune(frames).kept)
    assert sheet.getpixel((12, 12)) == (200, 0, 0)
    assert max(sheet.getpixel((60, 30))) < 150
