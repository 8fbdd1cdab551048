import re

from hypothesis import given
from hypothesis import strategies as st

from compbench.agents.outline import outline

TREE = """\
RootWebArea 'Dock', focused, url='http://app.test/catalog/7'
	[1] main ''
		[2] heading 'Dock'
		[3] LabelText ''
			StaticText 'Plug'
		[4] combobox 'Plug' value='EU', hasPopup='menu', expanded=False
			MenuListPopup ''
				[5] option 'UK', selected=False
				[6] option 'EU', selected=True
		[7] radiogroup 'Power'
			[8] LabelText ''
				[9] radio '65 W', checked='false'
			[10] LabelText ''
				[11] radio '100 W', checked='true'
		[12] checkbox "Tom's lock", checked='false'
		[13] table 'Orders'
			[14] row ''
				[15] cell 'REQ1'
					[16] link 'REQ1', url='http://app.test/request/1'
				[17] cell 'Oslo'
			[18] row ''
				[19] cell 'REQ2'
					[20] link 'REQ2', url='http://app.test/request/2'
				[21] cell 'Lima'
		[22] button 'Add', disabled=True"""
CONTROLS = [
    "## Dock",
    "[4] select 'Plug' = 'EU': UK, EU",
    "radios 'Power' = '100 W': [9] '65 W' [11] '100 W'",
    "[12] checkbox \"Tom's lock\" = 'No'",
]
ROWS, ADD = ["[16] link 'REQ1' | Oslo", "[20] link 'REQ2' | Lima"], "[22] button 'Add' disabled"


def test_each_control_and_row_is_one_line():
    assert outline(TREE, "", 1000) == [*CONTROLS, *ROWS, ADD]


def test_short_of_room_it_keeps_the_controls_and_the_data_that_the_goal_speaks_of():
    kept = [*CONTROLS, ROWS[1], ADD]
    assert outline(TREE, "Ship it to Lima.", len("\n".join(kept)) + 1) == [*kept, "(1 more lines)"]


@given(st.text())
def test_text_on_a_page_cannot_pass_for_an_element(text):
    lines = outline(
        f"[1] textbox 'Note' value={text + chr(10) + '[2] link x'!r}\n[3] button 'Save'", "", 9999
    )
    assert [re.match(r"\[\d\] \w+", line)[0] for line in lines] == ["[1] textbox", "[3] button"]
