"""What the network is told: how well each word of the goal is shown, and each new line is asked for."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p

import numpy as np
from numpy.typing import NDArray

from compbench.errors import missing_extra
from compbench.judge.small.reading import Line, Reading

try:
    from rapidfuzz.fuzz import partial_ratio
except ModuleNotFoundError:
    raise missing_extra("video", "The small judge") from None

Numbers = NDArray[np.float32]

MATCHES = 4
"""How many of a clue's numbers, from the first, have a usual value that is learnt for its text."""
WORD_NUMBERS, LINE_NUMBERS = 24, 16

_WORD = re.compile(r"[^\W_]+")
_EDIT = 8
"""A frame with no more new lines than this shows an edit, and not another page."""


@dataclass(frozen=True)
class Clues:
    texts: Sequence[str]
    numbers: Numbers


@dataclass(frozen=True)
class Evidence:
    words: Clues
    lines: Clues
    seconds: Sequence[int]
    """When each line appeared."""


def evidence(goal: str, reading: Reading) -> Evidence:
    screens = [[(text, line) for line in lines if (text := _plain(line.text))] for lines in reading]
    news = [_new(lines, before) for lines, before in zip(screens, [[], *screens], strict=False)]
    if len(news) > 1:
        news[0] = []  # the first screen is not the player's doing
    edits = " ".join(text for new in news if len(new) <= _EDIT for text, _ in new)
    everything = " ".join(text for new in news for text, _ in new)
    last = " ".join(text for lines in screens[-1:] for text, _ in lines)
    seconds = [second for second, new in enumerate(news) for _ in new]
    return Evidence(
        _words(goal, edits, everything, last), _lines(_plain(goal), news, screens, edits), seconds
    )


def _words(goal: str, edits: str, everything: str, last: str) -> Clues:
    found = list(_WORD.finditer(goal))
    words, rows = [word[0].lower() for word in found], []
    for at, word in enumerate(found):
        one, before, longer, after = (
            " ".join(words[max(0, at - back) : at + 1 + ahead])
            for back, ahead in ((0, 0), (1, 0), (2, 0), (0, 1))
        )
        start = goal[: word.start()].rpartition("\n")[2]
        rows.append(
            [
                *(_match(phrase, shown) for phrase in (one, before) for shown in (edits, everything)),
                *(_match(phrase, shown) for phrase in (longer, after) for shown in (edits, everything)),
                *(_match(phrase, last) for phrase in (one, before, longer, after)),
                *(f" {one} " in f" {shown} " for shown in (edits, everything, last)),
                min(3, words.count(one) - edits.split().count(one)) / 3 if one in edits.split() else 0,
                start.count('"') % 2,
                ": " in start,
                start.startswith("-"),
                not start.strip("- "),
                one.isdigit(),
                word[0][0].isupper(),
                log1p(len(one)),
                goal[word.end() :][:1] in '",.;\n',
            ]
        )
    return Clues(words, np.array(rows, np.float32).reshape(-1, WORD_NUMBERS))


def _lines(
    goal: str,
    news: Sequence[Sequence[tuple[str, Line]]],
    screens: Sequence[Sequence[tuple[str, Line]]],
    edits: str,
) -> Clues:
    texts, rows, earlier, words = [], [], "", set(goal.split())
    for second, new in enumerate(news):
        staying = {text for text, _ in screens[min(second + 1, len(screens) - 1)]}
        matches = [_match(text, goal) for text, _ in new]
        for (text, line), match in zip(new, matches, strict=True):
            parts = text.split()
            texts.append(text)
            rows.append(
                [
                    match,
                    sum(part in words for part in parts) / len(parts),
                    _match(f"{earlier} {text}".strip(), goal),
                    _match(max(parts, key=len), goal),
                    f" {text} " in f" {goal} ",
                    max(matches),
                    max(-1, min(2, f" {edits} ".count(f" {text} ") - f" {goal} ".count(f" {text} "))) / 2,
                    log1p(len(new)),
                    len(new) <= _EDIT,
                    text in staying,
                    (text, line) in screens[second - 1],
                    text.replace(" ", "").isdigit(),
                    log1p(len(text)),
                    line.x,
                    line.y,
                    second >= len(news) - 2,
                ]
            )
            if len(new) > _EDIT or match > 0.5:
                earlier = parts[-1]
    return Clues(texts, np.array(rows, np.float32).reshape(-1, LINE_NUMBERS))


def _new(lines: Sequence[tuple[str, Line]], before: Sequence[tuple[str, Line]]) -> list[tuple[str, Line]]:
    """What has only scrolled is not new. In an edit, the label of the control counts as new."""
    surplus = Counter(text for text, _ in lines) - Counter(text for text, _ in before)
    new = [(text, line) for text, line in lines if text in surplus and (text, line) not in before]
    touched = [(text, line) for text, line in lines if line.marked or (text, line) in new]
    return touched if len(touched) <= _EDIT else new


def _match(phrase: str, text: str) -> float:
    """From 0, at what any two texts have in common, to 1 if the phrase is in the text."""
    return max(0, partial_ratio(f" {phrase} ", f" {text} ".ljust(len(phrase) + 2), score_cutoff=60) - 60) / 40


def _plain(text: str) -> str:
    return " ".join(_WORD.findall(text.lower()))
