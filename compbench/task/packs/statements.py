"""Reading what a document says that a term is."""

import re
from collections.abc import Iterator, Mapping

from compbench.grading.answers import read_date, read_number
from compbench.task.packs.nodes import Document

_BREAK = re.compile(r"(?<=[.?!])\s+|\n")
_STEP = re.compile(r"^\d+\. (.*)$", re.MULTILINE)
_FORMS = (
    r"\bthe {} (?:is|will be) (.+?)\.?$",
    r"\b(?:take|use|agreed on) (.+?) as the {}\.?$",
    r"^{}: (.+)$",
)


def steps_of(protocol: str) -> list[str]:
    return _STEP.findall(protocol)


def sentences(text: str) -> list[str]:
    """Not those of numbered steps, which speak of terms without saying what they are."""
    return [sentence.strip() for sentence in _BREAK.split(_STEP.sub("", text)) if sentence.strip()]


def statements(text: str, term: str) -> dict[str, str]:
    """Each sentence that states the term, with the value that it gives."""
    return {
        sentence: found[1]
        for sentence in sentences(text)
        if term in sentence.lower() and not sentence.endswith("?")
        for form in _FORMS
        if (found := re.search(form.format(re.escape(term)), sentence, re.IGNORECASE))
    }


def stated(texts: Mapping[Document, str], term: str) -> Iterator[tuple[Document, str, str]]:
    """Each document and sentence that states the term, with the value."""
    return ((name, *each) for name, text in texts.items() for each in statements(text, term).items())


def meaning(value: str) -> object:
    """The same for every spelling of a date or a number."""
    return frozenset(read_date(value) or read_number(value) or {value})


def quoted(document: Document, *sentences: str) -> str:
    return f"The {document} says “{'” and “'.join(sentences)}”"
