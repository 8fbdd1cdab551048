"""The README and the pages of docs/, tried as they are written, and the programs of earlier releases."""

import re

import pytest

from tests.docs import manual
from tests.docs.manual import PAGES, ROOT

RELEASED = sorted(ROOT.glob("tests/released/docs-*.md"))


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def anchors(file):
    headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def reader(compbench):
    return manual.Reader(compbench)


@each_of(PAGES)
def test_every_link_leads_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    broken = [
        f"{path}#{anchor}"
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text)
        for target in [page.parent / path if path else page]
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme] == []


@each_of([*PAGES, *RELEASED])
def test_every_command_option_and_imported_name_exists(page):
    manual.check(page)


@each_of([*PAGES, *RELEASED])
def test_the_commands_and_programs_run(reader, page, tmp_path):
    reader.follow(page, tmp_path)
