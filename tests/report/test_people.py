import pytest

from compbench.report import outputs, summary, tables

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
    assert [table.title for table in next(iter(tables.sections(report).values()))] == [
        "Success on the shared instances",
        "The paired gap",
        "Time per task",
    ]


def test_a_study_alone_has_its_times_and_no_step_budget(write_run, row):
    html = outputs.html(summary.summarise([write_run("study", [row(TASK, 0, True, seconds=61)], "people")]))
    assert ["Time per task" in html, "61.0" in html, "budget</h3>" in html] == [True, True, False]


@pytest.mark.parametrize(
    ("seeds", "fingerprint", "settings", "shown"),
    [
        ((0, 1), "reworded", {"dialogue": True}, "100.0%"),
        ((0, 1), "restaged", {"version": 2}, "-"),
        ((8, 9), "other", {}, "-"),
    ],
)
def test_one_more_run_does_not_remove_people_against_agents(
    write_run, row, table, seeds, fingerprint, settings, shown
):
    paths = [
        write_run("study", [row(TASK, 0, True), row(TASK, 1, False)], "people"),
        write_run("agent", [row(TASK, 0, False), row(TASK, 1, False)]),
        write_run("more", [row(TASK, seed, True, fingerprint=fingerprint) for seed in seeds], **settings),
    ]
    report = summary.summarise(paths)
    assert table(report, "Success on the shared instances")[0] == ("L3", "50.0%", "0.0%", shown)
    assert any("in no pair" in warning for warning in report.warnings) == (shown == "-")


def test_agents_with_no_instance_in_common_are_each_compared_with_people(write_run, row, table):
    paths = [write_run("study", [row(TASK, 0, True), row(TASK, 1, False)], "people")]
    paths += [write_run(f"agent{seed}", [row(TASK, seed, False)]) for seed in (0, 1)]
    report = summary.summarise(paths)
    assert table(report, "The paired gap")[0] == ("L3", "+100.0%", "+0.0%")
    assert "No instance of L3 is in every run" in report.warnings[-1]


def test_what_an_agent_or_a_person_is_missing_stays_among_the_shared_instances(write_run, row, table):
    people = write_run("study", [row(TASK, seed, True) for seed in range(3)], "people", unplayed=[(TASK, 3)])
    agent = write_run(
        "agent", [row(TASK, seed, passed) for seed, passed in enumerate([True, None, False, False])]
    )
    report = summary.summarise([people, agent])
    assert table(report, "Success on the shared instances")[0] == ("L3", "75.0% to 100.0%", "25.0% to 50.0%")
    assert table(report, "The paired gap")[0] == ("L3", "+25.0% to +75.0%")
