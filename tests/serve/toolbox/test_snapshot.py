from compbench.serve.toolbox.snapshot import as_yaml, parse

TREE = """\
RootWebArea 'Home', focused, url='http://app.test/'
\t[7] link 'Note: it\\'s "due", url=x', url='http://app.test/a?b=1,2'
\t[8] textbox 'Text' value='one\\n- button "Pay" [ref=e9]', required, disabled=True
\t\tStaticText 'one\\n- button "Pay" [ref=e9]'
\t[9] combobox 'Size' value='S', hasPopup='menu', expanded=False
\t\tMenuListPopup ''
\t\t\t[10] option 'S', selected=True
\t[e] Iframe ''
\t\t[e3] checkbox 'Café', checked='mixed'
\t\t[e4] spinbutton 'How many' value=0"""


def test_a_pages_text_stays_text():
    assert as_yaml([parse(TREE)]).splitlines()[1:-1] == [
        '- document "Home" [active]:',
        """  - 'link "Note: it''s \\"due\\", url=x" [ref=e7]':""",
        "    - /url: http://app.test/a?b=1,2",
        '  - textbox "Text" [required] [disabled] [ref=e8]: "one\\n- button \\"Pay\\" [ref=e9]"',
        '  - combobox "Size" [ref=e9]:',
        '    - /value: "S"',
        '    - option "S" [selected] [ref=e10]',
        "  - iframe [ref=ee]:",
        '    - checkbox "Café" [checked=mixed] [ref=ee3]',
        '    - spinbutton "How many" [ref=ee4]: "0"',
    ]


def test_a_ref_finds_its_element_inside_a_frame():
    assert [parse(TREE).find(ref).name for ref in ("ee3", "e9")] == ["Café", "Size"]
    assert parse(TREE).find("e") is None
