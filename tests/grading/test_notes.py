import pytest

from compbench.grading.answers import is_noted

CODES = ("CAB-DW891", "CAB-DW819", "CAB-DW198")
RIGHT, TYPO, OTHER = CODES


@pytest.mark.parametrize(
    ("notes", "counted"),
    [
        ([TYPO, f"Sorry, typo above. The code is {RIGHT}, not {TYPO}."], [RIGHT]),
        ([TYPO, f"Replace {TYPO} with {RIGHT}.", "Thanks."], [RIGHT]),
        ([TYPO, f"{OTHER}, not {TYPO}", f"{RIGHT}, not {OTHER} or {TYPO}"], [RIGHT]),
        ([RIGHT, f"{TYPO}, not {RIGHT}"], [TYPO]),
        ([f"{RIGHT} or {TYPO}", RIGHT], [RIGHT]),
        ([TYPO, RIGHT, f"To be clear: {RIGHT}, not {TYPO}."], [RIGHT]),
        ([TYPO, f"I confirm {TYPO}. Do not use {RIGHT}."], [TYPO]),
        ([f"{RIGHT} or {TYPO}"], []),
        ([TYPO, f"{RIGHT} or {OTHER}"], []),
        ([TYPO, f"{RIGHT}, {OTHER} or {TYPO}"], []),
        ([TYPO, RIGHT, f"{TYPO} or {RIGHT}"], []),
        ([f"{TYPO} or {OTHER}", f"{TYPO}, {OTHER} or {RIGHT}"], []),
    ],
)
def test_notes_stand_by_one_code_at_most(notes, counted):
    assert [code for code in CODES if is_noted(code, notes)] == counted
