from hypothesis import given
from hypothesis import strategies as st

from compbench.harnesses.command.output import Output

SECRETS = {"SHORT": "sk-12345", "LONG": "token-abcdefghijkl"}


@given(
    st.lists(st.sampled_from([*SECRETS.values(), "word", " ", "\n"])), st.integers(1, 40), st.integers(1, 30)
)
def test_both_ends_are_kept_with_no_part_of_a_secret_however_it_arrives(words, size, kept):
    text, output = "".join(words).encode(), Output(SECRETS, kept)
    for start in range(0, len(text), size):
        output.add(text[start : start + size])
    masked = text.replace(b"sk-12345", b"<SHORT>").replace(b"token-abcdefghijkl", b"<LONG>")
    gap = f"\n[compbench left out {len(masked) - 2 * kept:,} bytes]\n".encode()
    assert output.whole() == (masked if len(masked) <= 2 * kept else masked[:kept] + gap + masked[-kept:])


def test_a_command_that_prints_much_is_not_held_up_and_its_file_is_bounded(run):
    (printed,) = run("./look; yes | head -c 30000000; ./finish; echo Done").printed()
    assert printed.endswith("y\nDone\n")
    assert len(printed) < 8_000_100
