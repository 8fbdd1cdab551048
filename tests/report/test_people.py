from compbench.report import page, summary, tables

TASK = "l3.onboard.standard"


def test_people_are_compared_with_agents_on_the_instances_that_all_have_done(write_run, row):
    people = [
        row(TASK, 0, True, seconds=100),
        row(TASK, 0, False, repeat=1, seconds=300),
        row(TASK, 1, True, seconds=200),
        row(TASK, 2, True, seconds=9000),
    ]
    agent = [row(TASK, 0, False, seconds=4), row(TASK, 1, True, seconds=6), row(TASK, 3, True, seconds=99)]
    paths = [write_run("agent", agent), write_run("study", people, "people", indicator=True)]
    paths.append(write_run("other", [row("l2.onboard.standard", 0, True)], "other"))  # it has no L3
    report = summary.summarise(paths)
    found = {(f.run[:5], f.measure): f for f in report.figures if f.by == "level"}
    assert [found[run, "shared_success"].value for run in ("study", "agent")] == [0.75, 0.5]
    assert [found[run, "seconds"].value for run in ("study", "agent")] == [200, 5]
    gap = found["agent", "gap"]
    assert (gap.value, gap.instances, gap.low < 0.25 < gap.high) == (0.25, 2, True)
    assert any("shown when a task was solved" in warning for warning in report.warnings)
    assert [table.title for table in tables.sections(report)[0].tables] == [
        "Success on the shared instances",
        "The paired gap",
        "Time per task",
    ]


def test_a_study_alone_has_its_times_and_no_step_budget(write_run, row):
    html = page.html(summary.summarise([write_run("study", [row(TASK, 0, True, seconds=61)], "people")]))
    assert ["Time per task" in html, "61.0" in html, "budget</h3>" in html] == [True, True, False]
