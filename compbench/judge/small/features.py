"""What the network is told: how well each word of the goal is shown, and each new line is asked for."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from compbench.errors import missing_extra
from compbench.judge.small.ocr import Line, ScreenText

try:
    from rapidfuzz.fuzz import partial_ratio
except ModuleNotFoundError:
    raise missing_extra("video", "The small judge") from None

Numbers = NDArray[np.float32]

MATCHES = 8
"""How many of a row's numbers, from the first, have a usual value that is learnt for its text."""
WORD_NUMBERS, LINE_NUMBERS = 44, 30

_WORD = re.compile(r"[^\W_]+")
_LOOK_ALIKES = str.maketrans("0i1", "oll")
"""Tesseract takes these for each other."""
_EDIT = 8
"""A frame with no more new lines than this shows an edit, and not another page."""
_ENTRY = 4
"""With no more than this, it shows a value that was entered, and not a tab or a menu that was opened."""
_SPANS = ((0, 0), (1, 0), (2, 0), (0, 1))
"""The phrases around a word, by how many words they take before and after it."""
_ROW = 0.015
"""Lines closer in height than this share of the screen stand side by side."""

_Lines = Sequence[tuple[str, Line]]


class _Shown(NamedTuple):
    """The text that appeared in entries, in edits and in any frame, and that of the last screen."""

    entries: str
    edits: str
    everything: str
    last: str


@dataclass(frozen=True)
class Features:
    texts: Sequence[str]
    contexts: Sequence[str]
    """Each text with its setting: a word with the one before it, a line with how much else was new."""
    numbers: Numbers


@dataclass(frozen=True)
class Evidence:
    words: Features
    lines: Features
    seconds: Sequence[int]
    """When each line appeared."""


def evidence(goal: str, screen_text: ScreenText) -> Evidence:
    screens = [[(text, line) for line in lines if (text := _plain(line.text))] for lines in screen_text]
    news = [_new(lines, before) for lines, before in zip(screens, [[], *screens], strict=False)]
    if len(news) > 1:
        news[0] = []  # the first screen is not the player's doing
    shown = _Shown(
        entries=_joined(new for new in news if len(new) <= _ENTRY),
        edits=_joined(new for new in news if len(new) <= _EDIT),
        everything=_joined(news),
        last=_joined(screens[-1:]),
    )
    seconds = [second for second, new in enumerate(news) for _ in new]
    return Evidence(_words(goal, shown), _lines(_plain(goal), news, screens, shown), seconds)


def _words(goal: str, shown: _Shown) -> Features:
    found = list(_WORD.finditer(goal))
    words, rows, contexts = [_plain(word[0]) for word in found], [], []
    for at, word in enumerate(found):
        phrases = [" ".join(words[max(0, at - back) : at + 1 + ahead]) for back, ahead in _SPANS]
        one, start, end = words[at], goal[: word.start()].rpartition("\n")[2], goal[word.end() :][:1]
        matched = [_match(phrase, text) for phrase in phrases for text in shown]
        matched += [_count(phrase, text) > 0 for phrase in phrases for text in shown]
        surplus = [_surplus(words.count(one), _count(one, text)) for text in shown]
        setting = [start.count('"') % 2, ": " in start, start.startswith("-"), not start.strip("- ")]
        look = [word[0].isdigit(), word[0][0].isupper(), log1p(len(one)), end in '",.;\n']
        rows.append([*matched, *surplus, *setting, *look])
        contexts.append(f"({phrases[1]})")
    return Features(words, contexts, np.array(rows, np.float32).reshape(-1, WORD_NUMBERS))


def _lines(goal: str, news: Sequence[_Lines], screens: Sequence[_Lines], shown: _Shown) -> Features:
    texts, contexts, rows, earlier, words = [], [], [], "", set(goal.split())
    for second, new in enumerate(news):
        staying = {text for text, _ in screens[min(second + 1, len(screens) - 1)]}
        matches = [_match(text, goal) for text, _ in new]
        kind = "entry" if len(new) <= _ENTRY else "edit" if len(new) <= _EDIT else "page"
        for (text, line), match in zip(new, matches, strict=True):
            parts = text.split()
            row = [it for (_, other), it in zip(new, matches, strict=True) if abs(line.y - other.y) < _ROW]
            asked = sum(part in words for part in parts)
            pairs = sum(_count(" ".join(pair), goal) > 0 for pair in pairwise(parts))
            matched = [match, asked / len(parts), _match(f"{earlier} {text}".strip(), goal)]
            matched += [_match(max(parts, key=len), goal), _count(text, goal) > 0]
            neighbours = [max(matches), min(matches), max(row), min(row)]
            counts = map(log1p, (len(parts) - asked, asked, pairs, len(parts) - 1 - pairs))
            surplus = [_surplus(_count(text, it), _count(text, goal)) for it in shown]
            frame = [log1p(len(new)), len(new) <= _EDIT, len(new) <= _ENTRY, line.marked, len(row) / len(new)]
            history = [text in staying, (text, line) in screens[second - 1]]
            look = [line.text.replace(" ", "").isdigit(), log1p(len(text)), line.x, line.y]
            time = [second >= len(news) - 2, second / len(news)]
            rows.append([*matched, *neighbours, *counts, *surplus, *frame, *history, *look, *time])
            texts.append(text)
            contexts.append(f"({text}, {kind})")
            if len(new) > _EDIT or match > 0.5:
                earlier = parts[-1]
    return Features(texts, contexts, np.array(rows, np.float32).reshape(-1, LINE_NUMBERS))


def _joined(screens: Iterable[_Lines]) -> str:
    return " ".join(text for lines in screens for text, _ in lines)


def _count(phrase: str, text: str) -> int:
    return f" {text} ".count(f" {phrase} ")


def _surplus(count: int, other: int) -> float:
    return max(-1, min(2, count - other)) / 2


def _new(lines: _Lines, before: _Lines) -> _Lines:
    """What has only scrolled is not new. In an edit, the label of the control counts as new."""
    surplus = Counter(text for text, _ in lines) - Counter(text for text, _ in before)
    new = [(text, line) for text, line in lines if text in surplus and (text, line) not in before]
    touched = [(text, line) for text, line in lines if line.marked or (text, line) in new]
    return touched if len(touched) <= _EDIT else new


def _match(phrase: str, text: str) -> float:
    """From 0, at what any two texts have in common, to 1 if the phrase is in the text."""
    return max(0, partial_ratio(f" {phrase} ", f" {text} ".ljust(len(phrase) + 2), score_cutoff=60) - 60) / 40


def _plain(text: str) -> str:
    return " ".join(_WORD.findall(text.lower().translate(_LOOK_ALIKES)))
