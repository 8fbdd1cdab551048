import pytest

from compbench.grading.answers import says
from compbench.grading.ending import Ending, read_ending


@pytest.mark.parametrize(
    "message",
    [
        "DONE",
        "done",
        " Done. ",
        "**DONE**",
        "`done`",
        "DONE. I made it.",
        "DONE I made it",
        "Done \N{WHITE HEAVY CHECK MARK}",
    ],
)
def test_done_ends_the_episode(message):
    assert read_ending(message) == Ending(kind="done")


@pytest.mark.parametrize("message", ["Done. Anything else?", "Done - saved", "**Done!**\nNext, the laptop."])
def test_done_with_prose_after_it_may_mean_one_step(message):
    assert read_ending(message).may_mean_one_step


@pytest.mark.parametrize(
    "message",
    ["ANSWER: 15", "answer:15", "**Answer**: 15", "DONE. I found it.\nANSWER: 15\n", "ANSWER: 15\nDONE"],
)
def test_an_answer_ends_the_episode(message):
    assert read_ending(message) == Ending(kind="answer", text="15")


@pytest.mark.parametrize(
    "message", ["", "Am I done?", "Done?", "DONE?", "DONE WITH STEP 1, what next?", "Doner", "NOT DONE", "15"]
)
def test_anything_else_is_for_the_requester(message):
    assert read_ending(message) is None


@pytest.mark.parametrize(
    "message",
    ["Done with step 1. Next I will order the laptop.", "DONE with step 1.", "Done creating the user."],
)
def test_being_done_with_something_ends_nothing(message):
    assert read_ending(message) is None


@pytest.mark.parametrize(
    ("kind", "value", "spellings"),
    [
        ("number", "1250", ["1250", "1,250", "$1,250.00", "USD 1250", "1 250 dollars", "** 1250**", "1250."]),
        ("number", "45", ["45 days", "forty-five", "Forty five working days", "$45/night", "45GB", "45-day"]),
        ("date", "2027-03-04", ["2027-03-04. The ticket is closed.", "4 March 2027\nI closed the ticket."]),
        ("selection", "EXP1, EXP2", ["exp2, EXP1", "EXP1 and EXP2.", "- EXP1\n- EXP2"]),
        (
            "selection",
            "EXP1, EXP2; 12000",
            ["EXP2, EXP1; $12,000", "EXP1, EXP2; total expected return in dollars: 12000"],
        ),
        ("number", "100", ["one hundred", "a hundred days"]),
        ("number", "2617", ["two thousand, six hundred and seventeen dollars"]),
        ("date", "2026-05-14", ["5/14/26", "**14** May 2026"]),
        ("number", "12.5", ["12.5%", "12.50", "12.5 per cent", "12.5 %"]),
        ("date", "2026-05-14", ["2026-05-14", "14 May 2026", "May 14th, 2026", "Thu, the 14th of May 2026"]),
        ("date", "2026-09-14", ["14/09/2026", "9/14/2026", "14 Sept. 2026", "2026/9/14", "14.09.2026"]),
        ("text", "GUEST-AB12", ["guest-ab12", '"GUEST-AB12".', "`GUEST-AB12`", "<GUEST-AB12>"]),
    ],
)
def test_ordinary_spellings_are_right(kind, value, spellings):
    assert [text for text in spellings if not says(text, kind, value)] == []


@pytest.mark.parametrize(
    ("kind", "value", "attempts"),
    [
        (
            "number",
            "15",
            ["150", "1.5", "-15", "not 15", "15 or 16", "14, 15", "15 or more", "15k", "15 million"],
        ),
        ("number", "15", ["", "15 sixteen", "15-20", "15\nANSWER: 16", "9" * 5000]),
        ("number", "15", ["15 is wrong", "15 billion", "15m", "15 dozen", "seven eight", "fifteen hundred"]),
        (
            "date",
            "2026-05-14",
            ["2026-05-15", "14 May", "not 14 May 2026", "14 May 2026 or 15 May 2026", "x y z"],
        ),
        ("date", "2027-03-04", ["03/04/2027", "04/03/2027"]),
        ("date", "2027-03-04", ["2027-03-04. Or 2027-03-05.", "2027-03-04\nNo, that is wrong."]),
        ("selection", "EXP1, EXP2", ["EXP1", "EXP1, EXP2, EXP3", "EXP1 or EXP2", "EXP1, EXP2\nEXP3"]),
        ("selection", "EXP1, EXP2; 12000", ["EXP1, EXP2", "EXP1, EXP2; 1200", "12000"]),
        ("text", "Network", ["Not Network", "Network, Email", "Networking", ""]),
    ],
)
def test_lists_hedges_and_near_misses_are_wrong(kind, value, attempts):
    assert [text for text in attempts if says(text, kind, value)] == []
