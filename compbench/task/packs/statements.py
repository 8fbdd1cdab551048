"""Reading what a paper says that a term is."""

import re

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
