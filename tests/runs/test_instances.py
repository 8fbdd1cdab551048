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
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_reads_like_a_clean_one(tmp_path, text):
    assert read(tmp_path, text) == CLEAN


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("l1.sort.user,7\n", "no header row"),
        ("task,seed\n", "lists no instances"),
        ("task,seed\nl1.sort.usr,7\n", "Row 2 .* Did you mean l1.sort.user"),
        ("task,seed\n\nl1.sort.user,10.007\n", "Row 3 .* '10.007' is not a seed"),
        ("task,seed\nl1.sort.user\n", "'' is not a seed"),
        ("task,seed\nl1.sort.user,10,007\n", "more cells than the header"),
        ("task,seed\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_an_unclear_file_is_refused_with_the_cause(tmp_path, text, said):
    with pytest.raises(UsageError, match=said):
        read(tmp_path, text)
