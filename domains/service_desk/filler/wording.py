"""The word lists in words/."""

from functools import partial

from compbench.domains.office.filler import wording

words = partial(wording.words, package=__package__)
