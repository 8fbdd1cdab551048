"""Whether a value that is typed can be read in a text."""

import re


def words_in(text: str) -> set[str]:
    """Whole words and numbers, less a tree's bids, its escapes for line breaks and thousands' commas."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    return set(re.findall(r"\w+", re.sub(r"\[\w+\] |\\n", " ", text)))
