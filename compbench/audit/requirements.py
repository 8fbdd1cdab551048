"""The check `requirements`: the right outcome, with one thing left out or one thing wrong."""

from collections.abc import Iterator

from compbench.audit import schedules
from compbench.audit.instance_under_test import DONE, Case, Probe, answering, refusing
from compbench.grading import expectation as required
from compbench.grading.expectation import Note, Plain, Schedule, Write, records_of
from compbench.world.changes import Change, new_notes

Edits = tuple[str, dict[str, object]]
"""What is at fault, and the parts of the outcome that make it so."""


def omissions(case: Case) -> Iterator[Probe]:
    for part in case.parts:
        for what, edits in _without(case, part):
            verdict = case.verdict(**edits)
            # Changes that are to be rescheduled have times already, which are wrong and not missing.
            named = verdict.missing or (isinstance(part, Schedule) and verdict.wrong)
            yield f"leaving out {what} should fail as missing", bool(named) and not verdict.success
    yield "work with no ending should fail", not case.verdict(ending=None).success


def corruptions(case: Case) -> Iterator[Probe]:
    for part in case.parts:
        verdicts = [(what, case.verdict(**edits)) for what, edits in _corrupted(case, part)]
        if isinstance(part, Schedule):
            for what, timetable in schedules.invalid(part):
                verdicts.append((f"schedule {what}", schedules.verdict_with(case, part, timetable)))
        for what, verdict in verdicts:
            yield f"a wrong {what} should fail as wrong", bool(verdict.wrong) and not verdict.success


def _without(case: Case, part: Plain) -> Iterator[Edits]:
    changes = case.outcome.changes
    match part:
        case Write() | Schedule():
            what = part.name if isinstance(part, Write) else "the schedule"
            records = records_of(part, linked=False)
            yield what, {"changes": [c for c in changes if (c.table, c.id) not in records]}
        case Note(name=name):
            yield f"the note on {name}", {"changes": [c for c in changes if not _is_note(c, part)]}
        case required.Answer():
            yield "the answer", {"ending": DONE}
        case required.Obstacle():
            yield "the report", {"ending": DONE}
            yield "a look at the obstacle", {"visited": (case.instance.start,)}
        case required.Filter(table=table):
            yield "the filter", _listing(case, table, rows=None, filter="")
        case required.Sorting(table=table):
            yield "the sort", _listing(case, table, order=())
        case required.Page():
            yield "the page", {"page": "/"}
        case required.ActingUser():
            yield "the impersonation", {"impersonated": None}


def _corrupted(case: Case, part: Plain) -> Iterator[Edits]:
    changes = case.outcome.changes
    match part:
        case Write(table=table, id=id):
            # The fields come from the change itself, so that one which the requirement forgets is tried too.
            change = next(c for c in changes if (c.table, c.id) == (table, id))
            for name, text in change.after.items():
                if not case.desk.world.tables[table][name].serial:
                    edited = [_with(c, name, f"{text}1") if c is change else c for c in changes]
                    yield f"{name} of {part.name}", {"changes": edited}
        case Note(name=name, text=text):
            edited = [_with(c, "text", f"{text}1") if _is_note(c, part) else c for c in changes]
            yield f"note on {name}", {"changes": edited}
        case required.Answer(value=value):
            yield "answer", {"ending": answering(f"1{value}")}
        case required.Obstacle():
            yield "obstacle", {"ending": refusing("Something else: it is not there.")}
        case required.Filter(table=table, rows=rows):
            yield "filter, with a row too many,", _listing(case, table, rows=(0, *rows))
            if rows:
                yield "filter, with a row too few,", _listing(case, table, rows=rows[1:])
        case required.Sorting(table=table, order=order):
            for at, key in enumerate(order):
                turned = key[1:] if key.startswith("-") else f"-{key}"
                keys = (*order[:at], turned, *order[at + 1 :])
                yield f"direction of {key}", _listing(case, table, order=keys)
            if len(order) > 1:
                yield "order of sort keys", _listing(case, table, order=order[::-1])
        case required.Page(address=address):
            yield "page", {"page": f"{address}1"}
        case required.ActingUser(name=name):
            yield "user", {"impersonated": f"{name} (namesake)"}


def _is_note(change: Change, note: Note) -> bool:
    return bool(new_notes([change], note.table, note.id))


def _with(change: Change, field: str, text: str) -> Change:
    return change.model_copy(update={"after": change.after | {field: text}})


def _listing(case: Case, table: str, **edits: object) -> dict[str, object]:
    return {"lists": case.outcome.lists | {table: case.outcome.lists[table].model_copy(update=edits)}}
