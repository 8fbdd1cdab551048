"""A verdict in plain words, with the labels that the company's own pages use."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from compbench.grading.verdict import Difference, Verdict
from compbench.world.company import Company
from compbench.world.tables import Table


@dataclass(frozen=True)
class Explanation:
    success: bool
    headline: str
    summary: str
    sections: tuple[tuple[str, tuple[str, ...]], ...]
    """A heading and its sentences, for each kind of difference that there is."""

    def lines(self) -> Iterator[str]:
        yield f"{self.headline}. {self.summary}"
        for heading, sentences in self.sections:
            yield from ("", heading, *(f"  - {sentence}" for sentence in sentences))


def explain(verdict: Verdict, company: Company) -> Explanation:
    if verdict.success:
        summary = "All that was asked for was done, and nothing else was changed."
        return Explanation(True, "Passed", summary, ())
    said = {
        "Missing": tuple(_sentence(_missing, each, company) for each in verdict.missing),
        "Wrong": tuple(_sentence(_wrong, each, company) for each in verdict.wrong),
        "Not asked for": tuple(_sentence(_extra, each, company) for each in verdict.extra),
    }
    sections = tuple((heading, sentences) for heading, sentences in said.items() if sentences)
    told = f"Progress was {verdict.progress:.0%}. To pass, all of the work must be right, with nothing extra."
    if verdict.cases:
        right = f"{sum(case.right for case in verdict.cases)} of {len(verdict.cases)} cases were right"
        told = f"{right}, and {verdict.harm} had harm. To pass, all must be right, with nothing extra."
    summary = told if sections else "The work was right, but was never handed in."
    return Explanation(False, "Not passed", summary, sections)


def _sentence(word: Callable[[Difference, str], str], difference: Difference, company: Company) -> str:
    if difference.decision:
        done = f"the decision was to {difference.actual}" if difference.actual else "it was left"
        right = f"it was right to {difference.expected}" if difference.expected else "it needed nothing"
        return f"{_subject(difference, company)}: {done}, but {right}."
    sentence = word(_labelled(difference, company), _subject(difference, company))
    return f"{sentence[:-1]}, by the action “{difference.action}”." if difference.action else sentence


def _labelled(difference: Difference, company: Company) -> Difference:
    """Sort orders and pages are recorded by their inner names, which no page shows."""

    def label(value: str) -> str:
        if difference.subject == "the page" and value in company.trails:
            return " > ".join(company.trails[value])
        if difference.subject == "the sort order" and value:
            table = company.tables.get(difference.table)
            return ", then ".join(
                f"{_label(key.removeprefix('-'), table)} {'descending' if key[:1] == '-' else 'ascending'}"
                for key in value.split(", ")
            )
        return value

    labelled = {"expected": label(difference.expected), "actual": label(difference.actual)}
    return difference.model_copy(update=labelled)


def _label(field: str, table: Table | None) -> str:
    return table[field].label if table and field in table.fields else field


def _missing(difference: Difference, subject: str) -> str:
    if difference.is_about_a_record and not difference.field:
        return f"{subject} should have been {difference.expected}."
    wanted = f" It should be {_quoted(difference.expected)}." if difference.expected else ""
    return f"{subject} is missing.{wanted}"


def _wrong(difference: Difference, subject: str) -> str:
    actual = "was not changed" if difference.actual == "(unchanged)" else f"is {_quoted(difference.actual)}"
    return f"{subject} {actual}, but should be {_quoted(difference.expected)}."


def _extra(difference: Difference, subject: str) -> str:
    if difference.field or difference.expected:
        return f"{subject} changed from {_quoted(difference.expected)} to {_quoted(difference.actual)}."
    if difference.subject == "the ending":
        return f"The work can be done, but was {difference.actual}"
    if difference.is_about_a_record:
        return f"{subject} was {difference.actual}."
    return f"{subject} was {_quoted(difference.actual)}."


def _subject(difference: Difference, company: Company) -> str:
    subject, table = difference.subject, company.tables.get(difference.table)
    if table and subject == "a new record":
        subject = f"a new record in {table.plural}"
    elif table and difference.is_about_a_record:
        subject = f"{table.label} {subject}"
    elif table and subject in ("the filter", "the sort order"):
        subject = f"{subject} of {table.plural}"
    if difference.field:
        subject += ": " + ", ".join(_label(field, table) for field in difference.field.split(", "))
    return subject[:1].upper() + subject[1:]


def _quoted(value: str) -> str:
    return f"“{value}”" if value else "empty"
