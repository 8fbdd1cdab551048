import pytest

from compbench.judge.counterfactuals import Unusable
from compbench.judge.examples import require_usable


def test_a_shift_is_left_out_of_a_dataset_with_its_reason(trace):
    with pytest.raises(Unusable, match="a shift has no one parameter"):
        require_usable(trace(passes=True, task="l4.payables.4", level=4).result)
