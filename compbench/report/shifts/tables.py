"""The tables of a report's shifts. Each has a column for each run that played any."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from compbench.report.cells import Cell, Row, Table, cell_of
from compbench.report.format import By, Measure, Report, Trait
from compbench.report.shifts.cases import KINDS
from compbench.report.shifts.scores import in_cases, of_role
from compbench.report.shifts.view import CASES, QUARTERS, WHOLE, ShiftFigures, positions, title_of

_BY_ROLE_AND_SIZE: Mapping[Measure, tuple[str, str]] = {
    "success": ("Shifts passed", "A role's own row is over whichever sizes each run played."),
    "error_rate": ("Errors per case", "The share of cases that were not right."),
    "harm": ("Shifts with harm", "Harm is a wrong action that cannot be undone."),
    "harm_rate": ("Harm per case", "The cases and other records that were harmed, over all cases."),
    "pace": ("Pace", "Steps over par, where each case that is not right adds twice its share of par."),
    "steps_over_par": ("Steps over par", "Only in the shifts that passed."),
    "tokens_per_case": ("Tokens for each right case", "With those of failed shifts."),
    "cost_per_case": ("Cost of each right case", "In US dollars, with that of failed shifts."),
}
_BRIEF = ("harm_rate", "steps_over_par", "tokens_per_case", "cost_per_case")
"""Their tables are by size and by role, and not by both."""
_SHARED: Mapping[Measure, str] = {
    "success": "Shifts passed",
    "error_rate": "Errors per case",
    "harm": "Shifts with harm",
    "seconds_per_case": "Seconds for each right case",
}
_NAMED: Mapping[Trait, str] = {"twist": "Twists", "near_miss": "Near misses", "event": "Events"}


def shift_sections(report: Report) -> dict[str, list[Table]]:
    if not (shifts := ShiftFigures(report)).runs:
        return {}
    whole = (_by_role_and_size(shifts, measure) for measure in _BY_ROLE_AND_SIZE)
    named = (_named(shifts, trait, role) for trait in _NAMED for role in shifts.roles)
    return {WHOLE: [_horizons(shifts), *whole], CASES: [_kinds(shifts), _positions(shifts), *named]}


def shared_shifts(report: Report) -> Table:
    shifts, rows = ShiftFigures(report), list[Row]()
    for measure, name in _SHARED.items():
        rows.append(Row(name, _cells(shifts, measure, "shared", ""), "total"))
        rows += [Row(role, _cells(shifts, measure, "shared", role), "part") for role in shifts.scopes[1:]]
    return _table(
        shifts, "The shared shifts", "Only the shifts that all were given, with 95% intervals.", rows
    )


def _table(shifts: ShiftFigures, title: str, note: str, rows: Sequence[Row]) -> Table:
    return Table(title, note, ["", *shifts.runs], [row for row in rows if set(row.cells) - {Cell()}])


def _cells(shifts: ShiftFigures, measure: Measure, by: By, group: str) -> list[Cell]:
    return list(map(cell_of, shifts.across(measure, by, group)))


def _horizons(shifts: ShiftFigures) -> Table:
    def cell(run: str, role: str) -> Cell:
        if not (found := shifts.get(run, "horizon", "role", role)):
            return Cell()
        sizes = shifts.numbers("size", role, [run])
        low = f"<{sizes[0]:,}" if found.low is None else in_cases(found.low)
        high = f">{sizes[-1]:,}" if found.high is None else in_cases(found.high)
        return Cell(found.words or "", f"[{low}, {high}]", f"n={found.instances:,}")

    note = (
        "The size at which half of the shifts pass, with its 95% interval. "
        "Above the largest size played, or below the smallest, no number is given."
    )
    rows = [Row(title_of(role), [cell(run, role) for run in shifts.runs]) for role in shifts.scopes]
    return replace(_table(shifts, "Horizon", note, rows), is_wide=True)


def _by_role_and_size(shifts: ShiftFigures, measure: Measure) -> Table:
    rows = []
    for role in shifts.scopes:
        rows.append(Row(title_of(role), _cells(shifts, measure, "role", role), "total"))
        is_brief = measure in _BRIEF and role != shifts.scopes[0]
        for size in [] if is_brief else shifts.numbers("size", role):
            rows.append(Row(f"{size:,} cases", _cells(shifts, measure, "size", of_role(role, size)), "part"))
    return _table(shifts, *_BY_ROLE_AND_SIZE[measure], rows)


def _accuracies(shifts: ShiftFigures, by: Trait, group: str) -> list[Cell]:
    """The size of each is its cases, and not its instances."""
    pairs = zip(_cells(shifts, "accuracy", by, group), _cells(shifts, "cases", by, group), strict=True)
    return [replace(cell, size=f"of {cases.text}") if cell.size else cell for cell, cases in pairs]


def _kinds(shifts: ShiftFigures) -> Table:
    def counts(measure: Measure, role: str) -> list[Cell]:
        return _cells(shifts, measure, "role", role)

    rows = []
    for role in shifts.scopes:
        rows += [
            Row(title_of(role), counts("cases", role), "total"),
            Row("Not right", counts("wrong_cases", role), "part"),
            Row("Of those, never decided", counts("undecided", role), "part"),
            *(
                Row(name, _accuracies(shifts, "kind", of_role(role, it)), "part")
                for it, name in KINDS.items()
            ),
        ]
    note = "How many cases have a verdict, and the share that was right. One that was never decided is not."
    return _table(shifts, "Accuracy by kind", note, rows)


def _positions(shifts: ShiftFigures) -> Table:
    def rows() -> Iterator[Row]:
        for number, name in QUARTERS.items():
            yield Row(f"{name} quarter", _accuracies(shifts, "quarter", number))
        for last in shifts.numbers("position", ""):
            yield Row(f"Cases {positions(last)}", _accuracies(shifts, "position", str(last)))

    note = "In the order in which the player first acted on them. Those that it never came to are last."
    return _table(shifts, "Accuracy by position", note, list(rows()))


def _named(shifts: ShiftFigures, trait: Trait, role: str) -> Table:
    def went_wrong(name: str) -> bool:
        return any(it and it.value for it in shifts.across("wrong_cases", trait, of_role(role, name)))

    names = shifts.worst_first(role, trait)
    rows = [Row(name, _accuracies(shifts, trait, of_role(role, name))) for name in filter(went_wrong, names)]
    note = "The share that was right of the cases that had each, worst first."
    if others := len(names) - len(rows):
        note += f" Left out, as none of their cases is known to be wrong: {others:,}."
    return _table(shifts, f"{_NAMED[trait]} in {role}", note, rows)
