import pytest

from compbench.agents.model import Model
from compbench.errors import UsageError
from compbench.report.summary import summarise

ONBOARD, OFFBOARD = "l2.onboard.standard", "l2.offboard.standard"
TICKET = "l3.onboard.standard"


def values(report, by="level", level=2, run=-1):
    """By measure for a whole level, and else by measure and group."""
    label = report.runs[run].label
    return {
        f"{figure.measure} {figure.group}".strip(): figure.value
        for figure in report.figures
        if (figure.run, figure.level, figure.by) == (label, level, by)
    }


def test_success_by_group_with_the_held_out_apart(write_run, row, table):
    rows = [
        row(ONBOARD, 0, True),
        row(ONBOARD, 1, True),
        row(ONBOARD, 2, False, company="eskerline"),
        row(OFFBOARD, 0, False, skill="planning"),
    ]
    report = summarise([write_run("a", rows)])
    assert table(report, "Success") == [
        ("L2", "50.0%"),
        ("planning", "0.0%"),
        ("memory", "66.7%"),
        ("Mean of families", "33.3%"),
    ]
    assert table(report, "Families") == [("onboard", "66.7%"), ("offboard (held out)", "0.0%")]
    assert table(report, "Companies") == [("alderway", "66.7%"), ("eskerline (held out)", "0.0%")]
    assert table(report, "Held out") == [
        ("held-out companies", "0.0%"),
        ("other companies", "66.7%"),
        ("held-out families", "0.0%"),
        ("other families", "66.7%"),
    ]
    assert report.warnings == []


def test_a_crash_and_an_overflow_are_failures_with_their_messages(write_run, row, table):
    rows = [
        row(ONBOARD, 0, True),
        row(ONBOARD, 1, False, status="agent_error", error="Traceback\nKeyError: 'bid'\n"),
        *(row(ONBOARD, seed, False, status="context_overflow", error="Too long") for seed in (2, 3)),
    ]
    report = summarise([write_run("a", rows)])
    assert [values(report)[name] for name in ("success", "agent_error", "context_overflow")] == [
        0.25,
        0.25,
        0.5,
    ]
    assert table(report, "Faults") == [
        ("context_overflow", "2", "Too long"),
        ("agent_error", "1", "KeyError: 'bid'"),
    ]


def test_conduct_and_cost(write_run, row, table):
    rows = [
        row(ONBOARD, 0, True, ending="done", side_effects=0, prompt_tokens=1000),
        row(ONBOARD, 1, False, ending="done", side_effects=3, progress=0.5, prompt_tokens=3000),
        row(ONBOARD, 2, False, ending="answer", side_effects=0),
        row(ONBOARD, 3, False, ending="infeasible", side_effects=0),
        row(ONBOARD, 4, False, status="step_limit", side_effects=0, steps=150),
    ]
    assert table(summarise([write_run("a", rows)]), "Conduct and cost")[2:] == [
        ("Progress", "30.0%"),
        ("With side effects", "20.0%"),
        ("False claims of completion", "40.0%"),
        ("Out of steps", "20.0%"),
        ("Out of time", "0.0%"),
        ("Context overflowed", "0.0%"),
        ("Crashed", "0.0%"),
        ("Steps", "38.0"),
        ("Prompt tokens", "2,000"),
    ]


def test_a_budget_includes_its_last_step_and_stops_at_the_runs_limit(write_run, row, table):
    rows = [row(ONBOARD, steps, True, steps=steps) for steps in (51, 16, 15, 50)]
    report = summarise([write_run("a", [*rows, row(ONBOARD, 0, False, steps=1)], max_steps=62)])
    assert table(report, "Step budget") == [
        ("15 steps", "20.0%"),
        ("50 steps", "60.0%"),
        ("62 steps", "80.0%"),
    ]


def test_repeats(write_run, row):
    tries = [[True] * 4, [True, False, True, False], [False] * 4, [True]]
    rows = [
        row(ONBOARD, seed, success, repeat=repeat)
        for seed, outcomes in enumerate(tries)
        for repeat, success in enumerate(outcomes)
    ]
    report = summarise([write_run("a", rows)])
    # Of the six ways to pick two of the second instance's tries, five hold a pass and one holds two.
    assert values(report, "k") == pytest.approx(
        {"pass@k 1": 5 / 8, "pass@k 2": 11 / 18, "pass@k 3": 2 / 3, "pass@k 4": 2 / 3}
        | {"pass^k 1": 5 / 8, "pass^k 2": 7 / 18, "pass^k 3": 1 / 3, "pass^k 4": 1 / 3}
    )
    assert [values(report)[name] for name in ("success", "passed_always", "passed_once")] == [5 / 8, 1, 2]


def test_the_drop_pairs_workflows_across_one_agents_folders(write_run, row, table):
    steps = [row(ONBOARD, seed, seed < 3) for seed in range(5)]
    tickets = [row(TICKET, seed, seed in (0, 9), protocol_opened=seed != 3) for seed in (0, 1, 2, 3, 9)]
    report = summarise([write_run("a-l2", steps), write_run("a-l3", tickets, max_steps=50)])
    assert [(run.label, run.step_limits) for run in report.runs] == [("a-l2 + a-l3 (clerk)", {2: 150, 3: 50})]
    assert table(report, "From L2 to L3") == [
        ("Success as explicit steps", "75.0%"),
        ("Success as a ticket", "25.0%"),
        ("Drop", "50.0%"),
        ("Drop in memory", "50.0%"),
        ("Right protocol opened", "80.0%"),
        ("Success if not opened", "0.0%"),
        ("Success if opened", "50.0%"),
    ]


def test_two_runs_are_compared_on_the_instances_that_they_share(write_run, row, table):
    before = [*(row(ONBOARD, seed, False) for seed in range(5)), row(OFFBOARD, 0, True)]
    after = [
        *(row(ONBOARD, seed, seed < 2) for seed in range(3)),
        row(ONBOARD, 3, True, fingerprint="restaged"),
        row(OFFBOARD, 0, False),
    ]
    report = summarise([write_run("a", before), write_run("b", after, version=2, max_steps=50, timeout=60)])
    assert table(report, "Pair by pair") == [
        ("First run", "25.0%"),
        ("This run", "50.0%"),
        ("Change", "+25.0%"),
        ("Instances gained", "2"),
        ("Instances lost", "1"),
    ]
    assert table(report, "Families that gained") == [("L2 onboard", "+66.7%")]
    assert table(report, "Families that lost") == [("L2 offboard", "-100.0%")]
    assert [warning.removeprefix("a (clerk) and b (clerk) ") for warning in report.warnings] == [
        "have benchmark versions 1 and 2, whose scores do not compare.",
        "have time limits of none and 60 s.",
        "have step limits of 150 and 50 at L2.",
        "have different instances: 1 in the one alone and 0 in the other. These are in no pair.",
        "staged a task and seed differently. Such instances are in no pair: 1.",
    ]


def test_a_given_protocol_and_another_requester_are_told(write_run, row):
    limits = {"prompt_tokens": 1, "reply_tokens": 1, "temperature": None, "timeout": 1}
    helped = {"give_protocol": True, "requester": Model(name="chatty", base_url="", **limits)}
    rows = [row(TICKET, 0, True)]
    report = summarise([write_run("a", rows, dialogue=True), write_run("b", rows, dialogue=True, **helped)])
    assert list(report.warnings) == [
        "a (clerk, dialogue) and b (clerk, dialogue, protocol given) had different requesters: "
        "the default and chatty."
    ]


def test_a_second_row_and_train_seeds_are_warned_of(write_run, row):
    report = summarise([write_run("a", [row(ONBOARD, 10_000, None), row(ONBOARD, 10_000, True)])])
    assert values(report)["success"] == 1
    assert report.warnings == [
        "a has several rows for an episode. The last counts; left out: 1.",
        "a (clerk) has instances from the train split: 1.",
    ]


def test_a_run_regraded_by_another_benchmark_version_is_warned_of(write_run, row):
    same, other = (
        summarise([write_run(grader, [row(ONBOARD, 0, True)], versions={"regraded_by_benchmark": grader})])
        for grader in "12"
    )
    assert same.warnings == []
    (warning,) = other.warnings
    assert "played with benchmark version 1 and regraded by 2" in warning


def test_a_finished_row_without_a_verdict_is_refused(write_run, row):
    with pytest.raises(UsageError, match="neither a verdict nor an error"):
        summarise([write_run("a", [row(ONBOARD, 0, None, status="finished")])])
