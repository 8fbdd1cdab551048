"""What the probe's checks share: statements across papers, and trying the work out."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from compbench.grading.answers import read_date, read_number
from compbench.task.packs.nodes import Paper
from compbench.task.packs.procedure import Act, Defect, Kind, Working
from compbench.task.packs.staging import UNWORKABLE
from compbench.task.packs.statements import statements


def stated(papers: Mapping[Paper, str], term: str) -> Iterator[tuple[Paper, str, str]]:
    """Each paper and sentence that states the term, with the value."""
    return ((paper, *each) for paper, text in papers.items() for each in statements(text, term).items())


def meaning(value: str) -> object:
    """The same for every spelling of a date or a number."""
    return frozenset(read_date(value) or read_number(value) or {value})


def quoted(paper: Paper, *sentences: str) -> str:
    return f"The {paper} says “{'” and “'.join(sentences)}”"


def lines_of(acts: Sequence[Act]) -> tuple[str, ...]:
    return tuple(sorted(map(str, acts)))


def result_of(working: Working) -> tuple[str, ...] | None:
    """None if the work cannot be done."""
    try:
        with executing():
            return lines_of(working.acts())
    except Defect:
        return None


@contextmanager
def executing(kind: Kind = "cannot be executed") -> Iterator[None]:
    """What the desk refuses is a defect of that kind."""
    try:
        yield
    except Defect:
        raise
    except (*UNWORKABLE, KeyError, ValueError, OverflowError, RecursionError) as error:
        raise Defect(kind, " ".join(str(error).split())) from error
