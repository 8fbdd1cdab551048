import pytest

from compbench.errors import UsageError
from compbench.runs.instances import read_instances

CLEAN = [("l1.sort.user", 7), ("l3.onboard.standard", 10007)]


def read(tmp_path, text):
    (tmp_path / "mine.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_instances(tmp_path / "mine.csv")


@pytest.mark.parametrize(
    "text",
    [
        "task,seed\nl1.sort.user,7\nl3.onboard.standard,10007\n",
        "\ufeffTask;Seed\r\nL1.Sort.User;7,0\r\n;\r\n\r\nl3.onboard.standard;10007",
        'My instances,,\n\nSeed, Task, Why\n7.0, l1.sort.user,"Hard,\nvery"\n"10,007",l3.onboard.standard\n',
        "task\tseed\nl1.sort.user \t 7\nl3.onboard.standard\t10007\n",
        "task,seed\nl1.sort.user,7.000000e+00\nl3.onboard.standard,1.0007E+04\n",
        "task,seed,steps\nl1.sort.user,7,120\nl3.onboard.standard,10007,15\n",
        'task,seed,note\nl1.sort.user,7,"007"\nl3.onboard.standard,10007,"left open\n',
        'task,seed,note\nl1.sort.user,7,a 27" screen\x0c\nl3.onboard.standard,10007,"Hard" it is\n',
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_reads_like_a_clean_one(tmp_path, text):
    assert read(tmp_path, text) == CLEAN


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("l1.sort.user,7\n", "no header row"),
        ("task,seed\n", "lists no instances"),
        ("task,seed\nl1.sort.usr,7\n", "Line 2 .* Did you mean l1.sort.user"),
        ("task,seed\n\nl1.sort.user,10.007\n", "Line 3 .* '10.007' is not a seed"),
        ("task,seed\nl1.sort.user,1.23E+06\n", "Line 2 .* not a seed"),
        ("task,seed\nl1.sort.user\n", "'' is not a seed"),
        ("task,seed\nl1.sort.user,10,007\n", "more cells than the header"),
        ("task,seed,note\nl1.sort.user,10,007\n", "Line 2 .* 10,007 may be one seed or two cells"),
        ("task,seed,note\nl1.sort.user,7,hard\nl1.sort.user,10,500\n", "Line 3 .* Write 10500"),
        ("task,seed,steps\nl1.sort.user,7,12\nl1.sort.user,10,007\n", "Line 3 .* Write 10007"),
        ('task,seed,note\nl1.sort.user,1,"hard\nl1.sort.user,2,\n', "Line 2 .* A quote"),
        (
            'task,seed,note\nl1.sort.user,1,"hard\nl1.sort.user,2,a 27"\nl1.sort.user,3,\n',
            "Line 2 .* A quote",
        ),
        ('task,seed,note\nl1.sort.user,1,"hard\nl1.sort.user,1e3,\n', "Line 2 .* A quote"),
        ('task;seed;"note\r\nl1.sort.user;1;"\r\nl1.sort.user;2\r\n', "Line 1 .* A quote"),
        ('task,seed,note\nl1.sort.user,1,"two\nlines"\nl1.sort.user,x\n', "Line 4 .* not a seed"),
        ("task,seed\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_an_unclear_file_is_refused_with_the_cause(tmp_path, text, said):
    with pytest.raises(UsageError, match=said):
        read(tmp_path, text)
