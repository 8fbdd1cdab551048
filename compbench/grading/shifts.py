"""The verdict on a shift: each decision against what was right when it was made."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from compbench.grading.decisions import Case, CaseVerdict, Decided, Decision
from compbench.grading.outcome import Outcome
from compbench.grading.verdict import Difference, Verdict


def grade_cases(cases: Sequence[Case], outcome: Outcome, extra: Sequence[Difference]) -> Verdict:
    """`extra` is what was changed by other means than a decision."""
    done = defaultdict[tuple[str, str], list[Decided]](list)
    for each in outcome.decisions:
        done[each.table, each.record].append(each)
    judged = tuple(_judge(case, done.pop((case.table, case.name), [])) for case in cases)
    strays = [each for its in done.values() for each in its if not each.undone]
    extra = [*extra, *(_difference(it.table, it.record, (), it.words) for it in strays)]
    return Verdict(
        success=all(case.right for case in judged) and not extra and outcome.ending is not None,
        progress=sum(case.right for case in judged) / len(judged),
        missing=tuple(_difference(it.table, it.name, it.outstanding) for it in judged if it.outstanding),
        wrong=tuple(
            _difference(case.table, case.name, right, decided.words)
            for case in judged
            for decided, right in _mistakes(case, case.done)
        ),
        extra=tuple(extra),
        cases=judged,
        harm=sum(case.harm for case in judged) + sum(each.final for each in strays),
    )


def _judge(case: Case, done: Sequence[Decided]) -> CaseVerdict:
    wrong = [decided for decided, _ in _mistakes(case, done)]
    right, harm = not wrong and not case.outstanding, any(each.final for each in wrong)
    return CaseVerdict(**dict(case), done=tuple(done), right=right, harm=harm)


def _mistakes(case: Case, done: Sequence[Decided]) -> Iterator[tuple[Decided, Sequence[Decision]]]:
    for decided, right in zip(done, case.expected, strict=True):
        if not (decided.undone or any(each.allows(decided) for each in right)):
            yield decided, right


def _difference(table: str, name: str, right: Sequence[Decision], done: str = "") -> Difference:
    expected = ", or ".join(each.words for each in right)
    return Difference(subject=name, table=table, expected=expected, actual=done, decision=True)
