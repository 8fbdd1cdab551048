"""A report as tables, which the terminal, the Markdown and the HTML all show."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from compbench.agents.prices import dollars
from compbench.report.cells import Cell, Row, Table, cell_of
from compbench.report.format import BY_PAR, About, By, Figure, Measure, Report
from compbench.report.scores import held_out
from compbench.report.shifts.tables import shared_shifts, shift_sections

RESULTS = "Results"
_SKILLS = ("planning", "retrieval", "reasoning", "memory", "infeasible")
_BUDGETS = (15, 50, 100, 150, 200)
_CONDUCT: Mapping[str, Measure] = {
    "Episodes": "episodes",
    "Errors": "errors",
    "Missing, errors included": "missing",
    "Progress": "progress",
    "With side effects": "side_effects",
    "False claims of completion": "false_claims",
    "Out of steps": "step_limit",
    "Out of time": "timeout",
    "Context overflowed": "context_overflow",
    "Crashed": "agent_error",
    "Steps": "steps",
    "Prompt tokens": "prompt_tokens",
    "Of those, from a cache": "cached_tokens",
    "Of those, written to a cache": "cache_write_tokens",
    "Completion tokens": "completion_tokens",
    "Model seconds": "model_seconds",
    "Cost": "cost",
}
_COMPARISON: Mapping[str, Measure] = {
    "First run": "paired_first",
    "This run": "paired_this",
    "Change": "change",
    "Instances gained": "gained",
    "Instances lost": "lost",
}


def sections(report: Report) -> dict[str, list[Table]]:
    """The tables under each title. Those with no rows are left out."""
    runs = [_RunFigures(run, report.figures) for run in report.runs]
    first = runs[0].about.label
    note = "With 95% intervals: by family for a level, and by instance within a skill."
    results = {RESULTS: [_by_skill("Success", note, runs, "success"), _costs(report, runs)]}
    shifts = shift_sections(report)
    found = {
        "People against agents" if len(runs) > 1 else "People": [*_people(runs), shared_shifts(report)],
        **(shifts | results if report.has_only_shifts else results | shifts),
        **{f"{run.about.label} against {first}": list(_comparison(run)) for run in runs[1:]},
        **{run.about.label: list(_details(run)) for run in runs},
        "For reference": [_settings(report), _published(report)],
    }
    filled = {title: [table for table in tables if table.rows] for title, tables in found.items()}
    return {title: tables for title, tables in filled.items() if tables}


class _RunFigures:
    """One run's figures, for tables that have a column for each level."""

    def __init__(self, about: About, figures: Sequence[Figure]) -> None:
        self.about = about
        self.figures = {(f.level, f.measure, f.by, f.group): f for f in figures if f.run == about.label}

    def row(self, name: str, measure: Measure, by: By = "level", group: str = "") -> Row:
        figures = (self.figures.get((level, measure, by, group)) for level in self.about.step_limits)
        return Row(name, [cell_of(figure) for figure in figures])

    def rows(self, measure: Measure, by: By, wording: str = "{}") -> list[Row]:
        found = {f.group for f in self.figures.values() if (f.measure, f.by) == (measure, by)}
        groups = sorted(found, key=int if by in ("k", "budget") else skill_order)
        return [self.row(wording.format(group), measure, by, group) for group in groups]

    def table(self, title: str, note: str, rows: Sequence[Row]) -> Table:
        """Empty rows and columns are left out."""
        rows = [row for row in rows if set(row.cells) - {Cell()}]
        levels = list(self.about.step_limits)
        used = [place for place in range(len(levels)) if any(row.cells[place] != Cell() for row in rows)]
        kept = [Row(row.name, [row.cells[place] for place in used]) for row in rows]
        return Table(title, note, ["", *(f"L{levels[place]}" for place in used)], kept)


def skill_order(name: str) -> tuple[int, str]:
    """The paper's skills in its order, after any others in the alphabet's."""
    return _SKILLS.index(name) if name in _SKILLS else -1, name


def _people(runs: Sequence[_RunFigures]) -> Iterator[Table]:
    if len(runs) > 1:
        note = "Only the instances that all were given, with 95% intervals."
        yield _by_skill("Success on the shared instances", note, runs, "shared_success")
        note = "People's success less the agent's, instance by instance, in points."
        yield _by_skill("The paired gap", note, runs[1:], "gap")
    note = "Median seconds on the shared instances, failures included."
    yield _by_skill("Time per task", note, runs, "seconds")


def _by_skill(title: str, note: str, runs: Sequence[_RunFigures], measure: Measure) -> Table:
    """The paper's layout: a column for each run, and under each level its skills."""

    def across(level: int, measure: Measure, by: By = "level", group: str = "") -> list[Cell]:
        return [cell_of(run.figures.get((level, measure, by, group))) for run in runs]

    figures, rows = [f for run in runs for f in run.figures.values() if f.measure == measure], []
    for level in sorted({figure.level for figure in figures}, reverse=True):
        skills = {f.group for f in figures if (f.level, f.by) == (level, "skill")}
        rows.append(Row(f"L{level}", across(level, measure), "total"))
        for skill in sorted(skills, key=skill_order):
            rows.append(Row(skill, across(level, measure, "skill", skill), "part"))
        if measure == "success":
            rows.append(Row("Mean of families", across(level, "family_mean")))
    return Table(title, note, ["", *(run.about.label for run in runs)], rows)


def _costs(report: Report, runs: Sequence[_RunFigures]) -> Table:
    def across(level: int, measure: Measure) -> list[Cell]:
        return [cell_of(run.figures.get((level, measure, "level", ""))) for run in runs]

    rows = []
    for level in sorted({figure.level for figure in report.figures}, reverse=True):
        best = [Cell("yes") if run.label in report.frontier.get(level, ()) else Cell() for run in report.runs]
        rows += [
            Row(f"An episode of L{level}", across(level, "cost"), "total"),
            Row("for each success", across(level, "cost_per_success"), "part"),
            Row("episodes of unknown cost", across(level, "unpriced"), "part"),
            Row("on the frontier", best, "part"),
        ]
    rows.append(Row("Spent in all", [_spent(run) for run in report.runs], "total"))
    note = "In US dollars, with discarded attempts. An episode's is the mean of those that have a cost."
    note += " No other run beats one on the frontier in both success and cost." * bool(report.frontier)
    filled = [row for row in rows if set(row.cells) - {Cell()}]
    return Table("Cost", note, ["", *(run.label for run in report.runs)], filled)


def _spent(run: About) -> Cell:
    if run.spent_at_least is None:
        return Cell()
    return Cell("at least " * (run.spent is None) + dollars(run.spent_at_least))


def _comparison(run: _RunFigures) -> Iterator[Table]:
    note = "Success on the instances that both runs share. Changes are in points."
    yield run.table("Pair by pair", note, [run.row(name, measure) for name, measure in _COMPARISON.items()])
    note = "Among many families, some move by chance."
    changes = [f for f in run.figures.values() if (f.measure, f.by) == ("change", "family")]
    changes.sort(key=lambda figure: -abs(fmean(figure.ends)))
    for move in ("gained", "lost", "may have moved"):
        rows = [Row(f"L{f.level} {f.group}", [cell_of(f)]) for f in changes if _move(f) == move]
        yield Table(f"Families that {move}", note, ["", "Change"], rows)


def _move(change: Figure) -> str:
    ends = [round(end, 9) for end in change.ends]
    if min(ends) > 0:
        return "gained"
    if max(ends) < 0:
        return "lost"
    return "may have moved" if change.value is None else "stayed"


def _details(run: _RunFigures) -> Iterator[Table]:
    note = "Means for an episode. Steps and costs are of those with a verdict. "
    note += "A false claim is DONE or an answer, without success."
    yield run.table("Conduct and cost", note, [run.row(name, measure) for name, measure in _CONDUCT.items()])

    note = "A pair is one workflow and seed at both levels. The protocol rows need no pair."
    pairs = [run.row("Success as explicit steps", "paired_l2"), run.row("Success as a ticket", "paired_l3")]
    drops = [run.row("Drop", "drop"), *run.rows("drop", "skill", "Drop in {}")]
    opened = run.row("Right protocol opened", "protocol_opened")
    by_protocol = run.rows("success", "protocol", "Success if {}")
    yield run.table("From L2 to L3", note, [*pairs, *drops, opened, *by_protocol])

    note = "Success within so many steps. The papers allow 15 at L1, and 50 at L2 and L3."
    shown = {f"{budget} steps" for budget in (*_BUDGETS, *run.about.step_limits.values())}
    budgets = run.rows("success", "budget", "{} steps")
    yield run.table("Step budget", note, [row for row in budgets if row.name in shown])

    note = "Success in what training data leaves out, and in the rest. Intervals are by instance."
    rows = sorted(run.rows("success", "held_out"), key=lambda row: row.name.split()[::-1])
    yield run.table("Held out", note, rows)

    note = "pass@k is the chance that any of k tries passes, and pass^k that all do."
    tries = [*run.rows("pass@k", "k", "pass@{}"), *run.rows("pass^k", "k", "pass^{}")]
    always = run.row("Instances passed always", "passed_always")
    once = run.row("Instances passed at least once", "passed_once")
    yield run.table("Repeats", note, [*tries, always, once])

    yield run.table("Families", "Success, with intervals by instance.", _held_out_last(run, "family"))
    yield run.table("Companies", "Success, with intervals by instance.", _held_out_last(run, "company"))
    faults = [Row(f.status, [Cell(f"{f.episodes:,}"), Cell(f.message)]) for f in run.about.faults]
    yield Table("Faults", "The commonest messages.", ["Status", "Episodes", "Message"], faults, prose=True)


def _held_out_last(run: _RunFigures, by: By) -> list[Row]:
    rows, apart = run.rows("success", by), held_out(by)
    last = [Row(f"{row.name} (held out)", row.cells) for row in rows if row.name in apart]
    return [row for row in rows if row.name not in apart] + last


def _settings(report: Report) -> Table:
    rows, is_priced = [], any(run.priced_by for run in report.runs)
    for run in report.runs:
        limits = ", ".join(f"{limit or BY_PAR} at L{level}" for level, limit in run.step_limits.items())
        terms = ("their own browser", "none") if run.people else (run.observe, limits)
        sources = [Cell("; ".join(run.priced_by) or "-")] * is_priced
        rows.append(Row(run.label, [Cell(str(run.benchmark_version)), *map(Cell, terms), *sources]))
    headings = ["", "Benchmark version", "Observes", "Step limits", *["Priced by"] * is_priced]
    return Table("Runs", "Scores compare within one benchmark version.", headings, rows, prose=True)


def _published(report: Report) -> Table:
    sources = "; ".join(dict.fromkeys(entry.source for entry in report.published))
    rows = [
        Row(entry.who, [Cell(f"{entry.success[n]:.1%}") if n in entry.success else Cell() for n in (1, 2, 3)])
        for entry in report.published
    ]
    note = f"WorkArena's tasks and grader, so not comparable with the scores above. From {sources}."
    return Table("Published success, measured on ServiceNow", note, ["", "L1", "L2", "L3"], rows)
